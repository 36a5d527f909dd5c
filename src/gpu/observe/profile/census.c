// Counting a block costs a hundred times as much as running it compiled, so once a kernel is known
// the aim is to count a few blocks in a thousand.
#include "gpu/observe/profile/census.h"

#include "gpu/engine/guess.h"

#include <math.h>

enum {
  // In warp instructions. So many may be counted of any launch, until its kernel has had the rest.
  SMALL_LAUNCH = 100000,
  ALLOWANCE = 10 * SMALL_LAUNCH,
  // One block in so many is drawn, at most for a kernel's first sample; and for later ones, at most
  // and at least.
  DENSEST_FIRST = 32,
  DENSEST = 64,
  SPARSEST = 1024,
  // A count that depends on data serves for one more launch after so many that were alike.
  LAUNCHES_PER_REST = 8,
  MOST_KEYS = 4096,
};
// The relative error that a sample should stay within, were it drawn at random.
#define WANTED_ERROR 0.04

typedef struct Count {
  bool is_known;
  Usage usage;
  VEC(uint64_t) region_ids; // of its Bearing
  double share;             // of the blocks that were counted
  uint64_t history, step;   // at its last launch, and since the one before
  uint64_t steady;          // launches since the step was another
  uint64_t rested;          // launches that it has served since
} Count;

static void forget_counts(Census *census) {
  VEC_FOR_EACH (count, &census->owned) {
    usage_free(&(*count)->usage);
    VEC_FREE(&(*count)->region_ids);
    free(*count);
  }
  census->owned.count = 0;
  map_free(&census->counts);
  census->counts = (Map){0};
}

static Count *count_for(Census *census) {
  if (census->owned.count == MOST_KEYS) forget_counts(census);
  const Bearing *bearing = &census->bearing;
  void **slot =
      map_slot(&census->counts, bearing->key.items, bearing->key.count * sizeof(uint64_t));
  if (*slot) return *slot;
  *slot = alloc_zeroed(1, sizeof(Count));
  VEC_PUSH(&census->owned, *slot);
  return *slot;
}

// Even the smallest sample is much of a small grid. So in a long loop over data that only the loop
// itself can have changed, some launches take the count of the one before.
static bool may_rest(const Census *census, Count *count, uint64_t history) {
  bool is_steady = history - count->history == count->step;
  count->step = history - count->history;
  count->history = history;
  VEC_FOR_EACH (region, &census->bearing.regions) is_steady &= !region_is_host_visible(*region);
  count->steady = is_steady ? count->steady + 1 : 0;
  count->rested++;
  return census->spent >= ALLOWANCE && count->rested <= count->steady / LAUNCHES_PER_REST &&
         (double)(count->rested + 1) <= count->share * SPARSEST / 4;
}

static void recall(const Count *count, const Bearing *bearing, Usage *usage) {
  usage_copy(usage, &count->usage);
  VEC_FOR_EACH (use, &usage->regions) {
    size_t place = 0;
    while (place < count->region_ids.count && count->region_ids.items[place] != use->id) place++;
    if (place < bearing->regions.count) use->id = bearing->regions.items[place]->id;
  }
}

// As many as the blocks' spread calls for, once that is known.
static double needed_draws(const Census *census, double blocks) {
  if (!census->samples || (!census->steering.depends_on_data && census->spent < ALLOWANCE))
    return fmin(sqrt(blocks), blocks / DENSEST_FIRST);
  double most = fmin(sqrt(blocks), blocks / DENSEST);
  // Few blocks do not show how many others share their addresses.
  if (census->is_contended) return most;
  return fmin(most, fmax(blocks / SPARSEST, pow(census->spread / WANTED_ERROR, 2)));
}

// What costs too little to matter: all of a small launch, and as much of a new kind of large one.
static double free_draws(const Census *census, const Launch *launch, double blocks) {
  const Count *count = census->count;
  if (census->spent >= ALLOWANCE || blocks <= SURE_BLOCKS) return 0;
  if (count->is_known) return count->usage.work <= SMALL_LAUNCH ? blocks : 0;
  return fmin(blocks, SMALL_LAUNCH / fmax(launch_guess_work(launch), 1));
}

static Selection select_blocks(const Census *census, const Launch *launch) {
  uint64_t blocks = dim3_volume(launch->grid);
  double draws =
      fmax(needed_draws(census, (double)blocks), free_draws(census, launch, (double)blocks));
  return selection_make(blocks, (uint64_t)draws, census->samples);
}

bool census_plan(Census *census, const Launch *launch, uint64_t history, Selection *selection,
                 Usage *usage) {
  bearing_take(&census->bearing, &census->steering, launch);
  Count *count = census->count = count_for(census);
  if (count->is_known && (!census->steering.depends_on_data || may_rest(census, count, history))) {
    recall(count, &census->bearing, usage);
    return false;
  }
  *selection = select_blocks(census, launch);
  return true;
}

void census_keep(Census *census, const Summary *summary, const Selection *selection) {
  const Usage *usage = &summary->usage;
  Count *count = census->count;
  usage_copy(&count->usage, usage);
  count->region_ids.count = count->rested = 0;
  VEC_FOR_EACH (region, &census->bearing.regions) VEC_PUSH(&count->region_ids, (*region)->id);
  count->share = (double)selection_size(selection) / (double)selection->blocks;
  count->is_known = true;
  census->spent += usage->work * count->share;
  census->samples++;
  census->is_contended = usage->atomics_ns > summary->estimate.ns / 4;
  // A small sample of uneven blocks can look even.
  census->spread = fmax(usage->spread, 0.75 * census->spread);
}
