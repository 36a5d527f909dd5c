// The command's side of profiling: the records that the program's processes sent come in, and go
// out as a report's kernels, with advice, and as text.
#pragma once
#include "tool/report/report.h"

// Adds what one process counted.
void profile_add(Arena *arena, KernelReport *kernel, const KernelRecord *record);
// After the last process, and the findings: ranks the lines, and advises.
void profile_finish(Report *report, KernelReport *kernel);
// Sets the advice of the kernel and of each of its lines.
void profile_advise(Report *report, KernelReport *kernel);

// For a report that has a profile.
void profile_render(Text *out, const Report *report, bool colour);

Rank kernel_report_ms, line_report_ms;

static inline bool same_line(SourceLoc a, SourceLoc b) {
  return a.line == b.line && !strcmp(a.file, b.file);
}
