// The command's side of profiling: the records that the program's processes sent come in, and go
// out as members of the report (docs/reports.md) and as text.
#pragma once
#include "tool/report/report.h"

// Of the first two, a process sends ever newer versions; the last one counts.
#define RECORD_KERNEL_PROFILE "kernel-profile"
#define RECORD_PROCESS_PROFILE "process-profile"
#define RECORD_TIMELINE "timeline"
#define RECORD_ESTIMATES_SHOWN "estimates-shown" // {"device"}: the program read a modelled time

enum { LISTED_WORK = 2000 };

// Adds to the document what the records hold. Without any, it does nothing.
void profile_merge(Report *report);
// Sets the "advice" of an element of the document's "kernels", and of each of its lines.
void profile_advise(json_t *kernel, const json_t *document);

// Appends the profile, if there is one, and the note on estimates, if any were shown.
void profile_render(Text *out, const Report *report, bool colour);
// Appends the line that says that times are estimates for the device of that name.
void profile_render_note(Text *out, const char *device);

static inline double profile_counter(const json_t *owner, const char *name) {
  return json_number_at(json_object_get(owner, "counters"), name);
}
// The product of a "grid" or "block".
double profile_volume(const json_t *kernel, const char *shape);
static inline double profile_ms(const json_t *owner) {
  return json_number_at(owner, "estimated_ms");
}
// A new array of at most `most` elements of `list`, the highest ranked first.
json_t *profile_highest(const json_t *list, double (*rank)(const json_t *), size_t most);
