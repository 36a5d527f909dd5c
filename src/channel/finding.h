// A diagnostic as data: what happened, where, and what to try. It is rendered in one place.
#pragma once
#include <stddef.h>

#include "base/diag.h"

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING } Severity;

typedef enum {
#define FINDING(id, name, severity, title) FINDING_##id,
#include "channel/findings.def"
#undef FINDING
  FINDING_KIND_COUNT
} FindingKind;

typedef struct {
  const char *name; // as "out-of-bounds"
  Severity severity;
  const char *title; // a few words for it, as a class's statistics show them
} FindingKindInfo;

extern const FindingKindInfo finding_kinds[FINDING_KIND_COUNT];
// False if no kind has that name, or it is NULL.
bool finding_kind_find(const char *name, FindingKind *kind);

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
  FindingKind kind;
  bool only_warns;     // this one is a warning, although its kind is an error
  const char *message; // a headline that stands alone and gives no advice
  const char *help;
  const char *kernel; // or NULL
  uint64_t count;
  Location locations[FINDING_MAX_LOCATIONS]; // the first is the primary one
  size_t location_count;
  const char *notes[FINDING_MAX_NOTES];
  size_t note_count;
} Finding;

static inline Severity finding_severity(const Finding *finding) {
  return finding->only_warns ? SEVERITY_WARNING : finding_kinds[finding->kind].severity;
}
