// A diagnostic as data: what happened, where, and what to try. It is rendered in one place.
#pragma once
#include <stddef.h>

#include "base/diag.h"
#include "base/list.h"

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_COUNT } Severity;
extern const char *const severity_names[SEVERITY_COUNT];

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

enum {
  FINDING_MAX_LOCATIONS = 6,
  FINDING_MAX_NOTES = 4 + FINDING_MAX_LOCATIONS, // a location without a line becomes a note
  LOCATION_MAX_CALLERS = 8,
  LISTED_FINDINGS = 100, // of each severity, a report lists so many, and counts the rest
};

// Addresses in host code, in a form that outlasts their process.
typedef struct {
  const char *module;                         // the executable or library
  uint64_t offsets[1 + LOCATION_MAX_CALLERS]; // of the calls, innermost first
  size_t count;
} HostCalls;

// A place in device code, or (with `source.file` NULL) an address in host code whose line is
// looked up when the finding is shown.
typedef struct {
  SourceLoc source;
  const void *host_return; // a return address, or one past a faulting instruction's first byte
  const char *label;
  // Return addresses further out in the same file, for when that one is in a library's header.
  const void *host_callers[LOCATION_MAX_CALLERS];
  const HostCalls *host_calls; // those same addresses, on their way through the channel
} Location;

// Findings with the same kind, kernel and first location are one: their counts add up.
typedef struct {
  FindingKind kind;
  bool only_warns;        // this one is a warning, although its kind is an error
  bool is_machines_fault; // this computer ran short of something, and the program may be right
  const char *message;    // a headline that stands alone and gives no advice
  const char *help;
  const char *kernel; // or NULL
  uint64_t count;
  Location locations[FINDING_MAX_LOCATIONS]; // the first is the primary one
  size_t location_count;
  const char *notes[FINDING_MAX_NOTES];
  size_t note_count;
} Finding;

typedef LIST(Finding) Findings;

static inline uint64_t finding_count(const Finding *finding) {
  return finding->count ? finding->count : 1;
}
// Whether it is a check's finding, and not the reason why the program stopped.
static inline bool finding_is_ordinary(const Finding *finding) {
  return finding->kind != FINDING_UNSUPPORTED && finding->kind != FINDING_INTERRUPTED;
}
static inline Severity finding_severity(const Finding *finding) {
  return finding->only_warns ? SEVERITY_WARNING : finding_kinds[finding->kind].severity;
}

// Its primary place, which is unknown if it has none.
static inline SourceLoc finding_place(const Finding *finding) {
  return finding->location_count ? finding->locations[0].source : (SourceLoc){0};
}

Rank finding_errors_first;
// A copy of a report's finding, with all its texts in `arena`.
Finding finding_copy(Arena *arena, const Finding *finding);
// Equal for findings that are one.
uint64_t finding_identity(const Finding *finding);
