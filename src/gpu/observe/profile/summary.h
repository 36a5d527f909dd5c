// A finished launch's tallies come in; its counters and its estimate go out, for the whole and for
// each site.
#pragma once
#include "gpu/observe/profile/tally.h"

typedef struct {
  Counters counters;
  Parts demand;         // as parts.def counts them, or in proportion to that
  Parts causes_ns;      // its share of the estimate's
  const Sample *sample; // or NULL
} SiteSummary;

typedef struct {
  Counters counters;
  KernelWork work;
  Estimate estimate;
  VEC(SiteSummary) sites; // only if the tallies are detailed
} Summary;

// `summary` is zeroed or was used before. It points into the tallier until the next launch.
void summary_make(Summary *summary, Tallier *tallier, L2Contents *cache, const Launch *launch);
