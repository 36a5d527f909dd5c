// A finished launch's tallies come in, and what it used of the card goes out. From that and from
// what the cache held come its counters and its estimate, for the whole and for each site.
#pragma once
#include "gpu/observe/profile/tally.h"

typedef struct {
  Counters counters;
  Parts demand;         // as parts.def counts them, or in proportion to that
  double misses;        // in L1, whose wait the demand leaves out
  Parts causes_ns;      // its share of the estimate's
  const Sample *sample; // or NULL
} SiteSummary;

// All that does not depend on earlier work. A zeroed one is empty.
typedef struct {
  Counters counters; // only if the tallies are detailed, like `sites`
  VEC(SiteSummary) sites;
  Parts demand; // of all sites
  double misses, random_pieces, atomics_ns;
  double open_lines,
      revisited_pieces; // a warp walks so many lines at once, and all return so often
  WarpTime all_blocks, longest_block;
  RegionVolumes regions;
  double work;   // about how many warp instructions
  double spread; // the standard deviation of the inner blocks' times, over their mean
} Usage;

typedef struct {
  Usage usage;
  Counters counters;
  KernelWork work;
  Estimate estimate;
} Summary;

// The samples point into the tallier, until the next launch.
void usage_measure(Usage *usage, Tallier *tallier);
// The copy has no samples.
void usage_copy(Usage *to, const Usage *from);
void usage_free(Usage *usage);

// Fills in the rest from `summary->usage`.
void summary_make(Summary *summary, const Device *device, L2Contents *cache, const Launch *launch);
