// The observer that counts. A launch's events come in, and each worker keeps tallies of its own.
#pragma once
#include "channel/counters.h"
#include "gpu/engine/launch.h"
#include "gpu/observe/profile/plan.h"

// A stretch of one warp's time. How long a miss in L1 takes is known only when the launch is over.
typedef struct {
  double cycles, misses;
} WarpTime;

// One request, kept as an example.
typedef struct {
  Actor actor; // no lanes while there is none
  bool is_shared;
  uint32_t bytes, cost, ideal;
  const char *name;
  uint64_t offsets[WARP_SIZE];
} Sample;

// Of the run that ends at a site.
typedef struct {
  uint64_t warps, lanes, splits;
} RunTally;

// Of a site that accesses memory.
typedef struct {
  Counters counters;
  uint64_t l1_cycles, l2_units, l2_sectors, bus_bytes, misses, atomic_passes;
  uint64_t random_lines;              // that L1 missed, in requests with no order
  uint64_t revisits, revisited_lines; // requests that PlannedSite.revisits counts, if they are wide
  Cursor cursor;
  Sample sample;
} AccessTally;

// Where atomics went, hashed: their passes by slice of L2, and those on floats by sector.
enum { HOT_SPOTS = 1024 };
typedef struct {
  uint64_t slices[HOT_SPOTS], float_sectors[HOT_SPOTS];
} HotSpots;

typedef struct {
  double count, sum, squares;
} Moments;

typedef struct {
  RunTally *runs;        // by site
  AccessTally *accesses; // by PlannedSite.access
  HotSpots *hot_spots;   // NULL if the kernel has no atomics
  WarpTime all_blocks, longest_block;
  Moments inner_blocks; // of the times of those counted, but for the first and the last
} Tallies;

typedef struct {
  // Set by the caller before each launch:
  const Site *sites;
  const Plan *plan;
  Selection selection;
  const Device *device;
  uint32_t fetch_bytes; // of what the counters call a sector
  bool detailed;        // also count what only a profile shows, and keep samples

  Footprint footprint;
  unsigned block_warps;
  VEC(struct TallyWorker *) workers;
  Tallies sum;
} Tallier;

// The observer for any number of launches, one after the other.
Observer tally_observer(Tallier *tallier);
// After a launch: its workers' tallies, added up and scaled to the whole grid, and valid until the
// next one. NULL if no block began.
const Tallies *tally_finish(Tallier *tallier);

// Whether `a` is the better example: more wasteful, else fuller, else earlier.
bool sample_is_better(const Sample *a, const Sample *b);
