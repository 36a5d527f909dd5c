// Why a call failed, for its caller to report.
#pragma once
#include <stdbool.h>
#include <stdint.h>

// A place in the user's source. `file` is NULL when it is unknown.
typedef struct {
  const char *file;
  uint32_t line, column;
} SourceLoc;

typedef struct {
  char message[512];
  SourceLoc where;
} Diag;

// Sets the message and returns false, so that `return diag_error(...)` fails in one line.
bool diag_error(Diag *diag, const char *format, ...) __attribute__((format(printf, 2, 3)));
