// What passes between toolchain/sandbox.c and the warden, which runs one command within limits:
//
//   warplab-warden SOCKET WRITABLE_PATH... -- COMMAND...
//
// Orders come in on the socket, and an Outcome goes out on it.
#pragma once
#include <stdint.h>

#include "base/process.h"

typedef struct {
  uint64_t memory_bytes, file_bytes;
  uint32_t processes, threads;
  double seconds;       // 0 for no limit
  uint32_t user, group; // to run the command as; 0 to stay who we are
  bool reads_all;       // that user may open whatever is in view, as its owner could
} Orders;

typedef struct {
  int error; // the errno that kept the command from starting, or 0
  int wait_status;
  StopReason stopped;
} Outcome;

enum { MOST_FILES = 10000, LONGEST_PATH = 2048 };
