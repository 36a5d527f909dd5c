// Why a context could not do what it was asked. Each API has codes of its own for these, and
// decides whether the program may go on.
#pragma once
#include "gpu/engine/launch.h"

typedef enum {
  FAILURE_UNSUPPORTED, // the virtual GPU cannot run this code, although a card might
  FAILURE_UNLOADED,    // the library that held the code is gone
  FAILURE_INVALID_VALUE,
  FAILURE_BAD_SHAPE,     // of a grid or block
  FAILURE_NO_REGISTERS,  // for all the threads of a block
  FAILURE_NOT_RESIDENT,  // a cooperative launch has more blocks than can run at once
  FAILURE_CARD_FULL,     // the device has too little memory
  FAILURE_COMPUTER_FULL, // this computer has
} FailureKind;

typedef struct {
  FailureKind kind;
  const char *help;     // a literal, or NULL
  const Launch *launch; // that was refused, or NULL
  const char *kernel;   // whose code is unsupported, or NULL
  Diag reason;
} Failure;

// Fills in the whole failure. Returns false, so that `return failure_set(...)` fails in one line.
__attribute__((format(printf, 4, 5))) bool failure_set(Failure *failure, FailureKind kind,
                                                       const char *help, const char *format, ...);
