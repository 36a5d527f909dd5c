// What tally.c and tally_access.c share: the state of one worker, and of a block that it runs.
#pragma once
#include "gpu/observe/profile/tally.h"

// L1 is modelled for each block alone, so that the result does not depend on the schedule. It is
// larger than a card's, where a block's warps share lines by running in step.
enum { CACHE_BITS = 12, BLOCK_NUMBER_BITS = 18 };

typedef struct {
  WarpTime path;
  uint32_t group_site, group_turn; // of the loads that are under way
  bool group_missed;
  uint64_t stored_lines; // a hash of those of its last store, if it has not waited since
} WarpClock;

typedef struct BlockState {
  struct TallyWorker *worker;
  const PlannedSite *planned;
  Tallies *tallies;
  RunTally *runs; // of those
  Layer layer;
  bool is_inner;
  uint64_t number; // tells its lines in the cache from those of other blocks
  struct BlockState *next_idle;
  WarpClock warps[MAX_BLOCK_WARPS];
} BlockState;

typedef struct TallyWorker {
  Tallier *tallier;
  Tallies tallies[LAYER_COUNT]; // `runs` is NULL until its first such block of a launch
  BlockState *idle;
  uint64_t blocks_begun;
  uint64_t cache[1 << CACHE_BITS]; // line, block's number, and four bits for the sectors
} TallyWorker;

// The observer's `access`.
void tally_access(void *state, const Access *access);
