// The exit statuses of warplab's commands. Scripts rely on them.
#pragma once

typedef enum {
  STATUS_OK = 0,
  STATUS_FAILED = 1,        // not passed, or failed
  STATUS_USAGE = 2,         // wrong usage, a missing input included
  STATUS_FINDING = 120,     // the program had an error finding
  STATUS_NO_BUILD = 121,    // the program did not compile or link
  STATUS_UNSUPPORTED = 122, // an unsupported feature, or a missing tool or card
  STATUS_TIMEOUT = 124,
  STATUS_SIGNAL = 128, // plus the signal's number
} Status;
