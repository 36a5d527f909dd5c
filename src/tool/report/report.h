// The command's side of the channel: a channel folder comes in, and a format-1 report goes out as
// JSON or as text.
#pragma once
#include <stdio.h>

#include "base/text.h"
#include "channel/enclosure.h"
#include "channel/finding.h"
#include "channel/json.h"

typedef struct {
  // The document. The command adds "gpu", "device", "exit_status" and whatever else it knows.
  //   "format": 1
  //   "findings": [{"kind", "severity", "message", "help", "kernel", "count", "notes": [...],
  //                 "locations": [{"file", "line", "column", "label"}]}], in the order found;
  //               a column of 0 means the whole line
  //   "omitted_errors", "omitted_warnings": how many findings a flood lost
  //   "unsupported", "interrupted": arrays of the same shape as "findings"
  //   "launches": [{"kernel", "grid", "block", "shared_bytes", "stream", "estimated_ms", ...}]
  //   "launch_count": of all launches, listed or not
  //   "kernels": [{"kernel", "launches", "estimated_ms"}], the totals
  json_t *document;
  json_t *records; // see report_records
} Report;

// Merges the files of every process in the order that they began. `channel` may be NULL, and what
// is damaged in it is skipped. `sources` are the program's files as the user named them: the report
// uses those names, and gives other files relative to the working folder if they are inside it.
// That holds for every member called "file", at any depth of any record. `enclosure` is NULL
// for the user's own program.
Report report_merge(const char *channel, const char *const *sources, size_t source_count,
                    const Enclosure *enclosure);
void report_free(Report *report);

// The array of objects that channel_record sent as `type`, in order, or NULL if there is none.
// Each has a "process" member, counted from 0. They are not part of the document.
json_t *report_records(const Report *report, const char *type);

// Distinct findings of that severity, the omitted ones included.
size_t report_count(const Report *report, Severity severity);
// Whether the program needed something that is not supported.
bool report_refused(const Report *report);

// Writes any document, atomically; the path "-" is standard output.
bool report_write_json(const json_t *document, const char *path, Diag *diag);

// Whether text for `stream` may have colours: it is a terminal, and NO_COLOR is not set.
bool report_wants_colour(FILE *stream);
// Appends one element of "findings", with excerpts from the files that it names.
void report_render_finding(Text *out, const json_t *finding, bool colour);
// Appends the profile, the findings, refusals and interruptions, then a summary line; nothing if
// there is none of these.
void report_render(Text *out, const Report *report, bool colour);
// report_render to a stream, with colours if it wants them.
void report_print(FILE *stream, const Report *report);
