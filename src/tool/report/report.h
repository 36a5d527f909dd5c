// The command's side of the channel: a channel folder comes in, and a report goes out, as data, as
// text and as format-1 JSON (docs/reports.md).
#pragma once
#include <stdio.h>

#include "base/text.h"
#include "channel/enclosure.h"
#include "channel/json.h"
#include "channel/record.h"

typedef enum {
#define ADVICE(id, name) ADVICE_##id,
#include "tool/report/advice.def"
#undef ADVICE
  ADVICE_KIND_COUNT
} AdviceKind;

extern const char *const advice_names[ADVICE_KIND_COUNT];

typedef struct {
  AdviceKind kind;
  const char *message, *help; // what happens, and what to change
} Advice;

typedef LIST(Advice) AdviceList;

typedef struct {
  LineProfile profile;        // its most wasteful requests first
  double estimated_ms, share; // of its kernel's time
  AdviceList advice;
} LineReport;

typedef LIST(LineReport) LineReports;

// A kernel over all its launches, in all processes.
typedef struct {
  const char *name;
  uint64_t launches;
  double estimated_ms;
  bool is_profiled; // or else the rest is zero
  KernelProfile profile;
  LineReports lines; // the costliest first
  AdviceList advice;
} KernelReport;

typedef LIST(KernelReport) KernelReports;

// All calls of one function of a library, as cublasSgemm.
typedef struct {
  const char *name;
  uint64_t count;
  double estimated_ms;
} LibraryCalls;

// What the command itself knows of a run.
typedef struct {
  const char *gpu, *device; // as "virtual" and "h100"; a card's name may be NULL
  bool has_seed;
  uint64_t seed;
  uint32_t signal; // that ended the program, or 0
  StopReason stopped;
  const char *build_messages; // or NULL
} RunFacts;

typedef struct {
  Arena arena;                                 // holds all that it points to
  Findings findings, unsupported, interrupted; // in the order found, with a line for each location
  uint64_t omitted[SEVERITY_COUNT];            // how many distinct findings a flood lost
  LIST(LaunchRecord) launches;                 // the first ones
  uint64_t launch_count;
  KernelReports kernels;
  LIST(LibraryCalls) libraries;
  ProcessProfile profile; // of all processes together; it has no device unless one was profiled
  LIST(WorkRecord) timeline;
  const Device *built_for;        // if the program chose its device so
  const Device *estimated_device; // if the program read a modelled time
  LIST(BuildRefusal) build_refusals;
  LIST(TracedCall) trace;
  SpreadFault spread; // the last word on it
  RunFacts run;
  // For each finding, whether it was printed while the program ran; or NULL.
  bool *was_shown;
  size_t withdrawn_count; // of those printed so, that a later finding explained
} Report;

// Merges the files of every process in the order that they began. `channel` may be NULL, and what
// is damaged in it is skipped. `sources` are the program's files as the user named them, ending in
// NULL, or NULL: the report uses those names, and gives other files relative to the working folder
// if they are inside it. `enclosure` is NULL for the user's own program.
Report report_merge(const char *channel, const char *const *sources, const Enclosure *enclosure);
void report_free(Report *report);

// Distinct findings of that severity, the omitted ones included.
size_t report_count(const Report *report, Severity severity);
// Whether the program needed something that is not supported.
static inline bool report_refused(const Report *report) { return report->unsupported.count > 0; }
double report_kernels_ms(const Report *report);

json_t *report_json(const Report *report, int exit_status);
// Writes any document, atomically; the path "-" is standard output.
bool report_write_json(const json_t *document, const char *path, Diag *diag);

// Appends the profile, the findings, refusals and interruptions, then a summary line; nothing if
// there is none of these.
void report_render(Text *out, const Report *report, bool colour);
// report_render to a stream, with colours if it wants them.
void report_print(FILE *stream, const Report *report);
