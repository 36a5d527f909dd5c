// The report of a lab's program comes in, and the trace that its judge reads goes out.
// course/harness/parts/trace.cpp has the other end.
#pragma once
#include "tool/course/translate.h"
#include "tool/report/report.h"

bool trace_write(const Report *report, Dialect dialect, const char *path, Diag *diag);
