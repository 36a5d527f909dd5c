// Shows findings while their program still runs. It reads the channel, so that a script's
// redirections hide nothing. A short run gets only the report at its end.
#pragma once
#include "base/map.h"
#include "tool/report/report.h"

typedef struct {
  const char *channel;
  const char *const *sources;
  double due_seconds;
  Map shown; // by finding_identity
} LiveFindings;

LiveFindings live_begin(const char *channel, const char *const *sources);
// For ProcessSpec.tick. Prints what is new to standard error.
void live_tick(void *live);
// Tells the final report what was shown. `report` is NULL if there is none.
void live_end(LiveFindings *live, Report *report);
