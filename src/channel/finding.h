// A diagnostic as data: what happened, where, and what to try. It is rendered in one place.
#pragma once
#include <stddef.h>

#include "base/diag.h"

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING } Severity;

enum { FINDING_MAX_LOCATIONS = 6, FINDING_MAX_NOTES = 4, LOCATION_MAX_CALLERS = 8 };

// A place in device code, or (with `source.file` NULL) an address in host code whose line is
// looked up when the finding is shown.
typedef struct {
  SourceLoc source;
  const void *host_return; // a return address, or one past a faulting instruction's first byte
  const char *label;
  // Return addresses further out in the same file, for when that one is in a library's header.
  const void *host_callers[LOCATION_MAX_CALLERS];
} Location;

// Findings with the same kind, kernel and first location are one: their counts add up.
typedef struct {
  const char *kind; // "race", "out-of-bounds", ...
  Severity severity;
  const char *message; // a headline that stands alone and gives no advice
  const char *help;
  const char *kernel; // or NULL
  uint64_t count;
  Location locations[FINDING_MAX_LOCATIONS]; // the first is the primary one
  size_t location_count;
  const char *notes[FINDING_MAX_NOTES];
  size_t note_count;
} Finding;
