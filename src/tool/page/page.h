// A run's report comes in, and goes out as one self-contained HTML page of less than 2 MB. The
// page holds its data as JSON (page/types.d.ts), from which the scripts of page/ draw it.
#pragma once
#include "tool/report/report.h"

typedef struct {
  const Report *report;
  int exit_status;
  const char *title;
  const char *const *sources; // as the user named them; NULL-terminated, or NULL
  const char *ending;         // what to say of a crash or a stop, or ""
  bool started;               // there was a program to run
  bool checked;               // bugs were looked for
} PageRequest;

void page_render(Text *out, const PageRequest *request);
