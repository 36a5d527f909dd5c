// Follows each warp's time through its block, and adds up the workers' tallies.
// Most of this runs once per warp and event of every block that is counted. Keep it cheap.
#include "gpu/observe/profile/tally.h"

#include <math.h>
#include <string.h>

#include "gpu/observe/profile/tally_state.h"

static double nominal_cycles(WarpTime path, const Device *device) {
  return path.cycles + path.misses * device->speed.l2_cycles;
}

static WarpTime longer_path(WarpTime a, WarpTime b, const Device *device) {
  return nominal_cycles(b, device) > nominal_cycles(a, device) ? b : a;
}

static void free_tallies(Tallies *tallies) {
  free(tallies->runs);
  free(tallies->accesses);
  free(tallies->hot_spots);
  *tallies = (Tallies){0};
}

static void begin_launch(void *self, const Launch *launch, unsigned workers) {
  Tallier *tallier = self;
  tallier->footprint.card = launch->card;
  tallier->block_warps = warps_in(launch->block);
  while (tallier->workers.count < workers) {
    TallyWorker *worker = alloc_aligned(sizeof *worker);
    worker->tallier = tallier;
    VEC_PUSH(&tallier->workers, worker);
  }
}

static void start_tallies(Tallies *tallies, const Plan *plan) {
  tallies->runs = alloc_aligned((plan->site_count + 1) * sizeof(RunTally));
  tallies->accesses = alloc_aligned((plan->access_count + 1) * sizeof(AccessTally));
  if (plan->has_atomics) tallies->hot_spots = alloc_aligned(sizeof(HotSpots));
}

static bool wants_block(void *self, uint64_t block) {
  const Tallier *tallier = self;
  return selection_layer(&tallier->selection, block) != LAYER_NONE;
}

static void *begin_block(void *self, unsigned worker_index, uint64_t block) {
  Tallier *tallier = self;
  TallyWorker *worker = tallier->workers.items[worker_index];
  Layer layer = selection_layer(&tallier->selection, block);
  Tallies *tallies = &worker->tallies[layer];
  if (!tallies->runs) start_tallies(tallies, tallier->plan);
  BlockState *state = worker->idle ? worker->idle : alloc_aligned(sizeof *state);
  worker->idle = state->next_idle;
  state->worker = worker;
  state->planned = tallier->plan->sites;
  state->tallies = tallies;
  state->runs = tallies->runs;
  state->layer = layer;
  state->is_inner = block > 0 && block < tallier->selection.blocks - 1;
  state->number = ++worker->blocks_begun % (1 << BLOCK_NUMBER_BITS);
  if (!state->number) memset(worker->cache, 0, sizeof worker->cache);
  memset(state->warps, 0, tallier->block_warps * sizeof *state->warps);
  return state;
}

static WarpTime slowest_warp(const BlockState *block) {
  const Tallier *tallier = block->worker->tallier;
  WarpTime path = block->warps[0].path;
  for (unsigned warp = 1; warp < tallier->block_warps; warp++)
    path = longer_path(path, block->warps[warp].path, tallier->device);
  return path;
}

static void add_moments(Moments *sum, Moments more) {
  *sum = (Moments){sum->count + more.count, sum->sum + more.sum, sum->squares + more.squares};
}

static void end_block(void *state) {
  BlockState *block = state;
  TallyWorker *worker = block->worker;
  Tallies *tallies = block->tallies;
  WarpTime path = slowest_warp(block);
  tallies->all_blocks.cycles += path.cycles;
  tallies->all_blocks.misses += path.misses;
  tallies->longest_block = longer_path(tallies->longest_block, path, worker->tallier->device);
  // Whole numbers add up alike in any order.
  double cycles = round(nominal_cycles(path, worker->tallier->device));
  if (block->is_inner) add_moments(&tallies->inner_blocks, (Moments){1, cycles, cycles * cycles});
  block->next_idle = worker->idle;
  worker->idle = block;
}

// Warps pass a barrier one at a time, after the slowest has come.
static void block_barrier(void *state) {
  BlockState *block = state;
  unsigned warps = block->worker->tallier->block_warps;
  WarpTime path = slowest_warp(block);
  path.cycles += warps;
  for (unsigned warp = 0; warp < warps; warp++) block->warps[warp] = (WarpClock){.path = path};
}

static void ran(void *state, const Actor *actor, LaneMask taken) {
  BlockState *block = state;
  RunTally *run = &block->runs[actor->site];
  run->warps++;
  run->lanes += count_lanes(actor->lanes);
  run->splits += taken && taken != actor->lanes;
  block->warps[actor->warp].path.cycles += block->planned[actor->site].run_cycles;
}

Observer tally_observer(Tallier *tallier) {
  return (Observer){.self = tallier,
                    .begin_launch = begin_launch,
                    .wants_block = wants_block,
                    .begin_block = begin_block,
                    .end_block = end_block,
                    .access = tally_access,
                    .ran = ran,
                    .block_barrier = block_barrier};
}

static void add_access(AccessTally *sum, const AccessTally *more) {
  counters_add(&sum->counters, &more->counters);
  sum->l1_cycles += more->l1_cycles;
  sum->l2_units += more->l2_units;
  sum->l2_sectors += more->l2_sectors;
  sum->bus_bytes += more->bus_bytes;
  sum->misses += more->misses;
  sum->atomic_passes += more->atomic_passes;
  sum->random_lines += more->random_lines;
  sum->revisits += more->revisits;
  sum->revisited_lines += more->revisited_lines;
  if (sample_is_better(&more->sample, &sum->sample)) sum->sample = more->sample;
}

static void add_tallies(Tallies *sum, const Tallies *more, const Tallier *tallier) {
  for (uint32_t i = 0; i < tallier->plan->site_count; i++) {
    sum->runs[i].warps += more->runs[i].warps;
    sum->runs[i].lanes += more->runs[i].lanes;
    sum->runs[i].splits += more->runs[i].splits;
  }
  for (uint32_t i = 0; i < tallier->plan->access_count; i++)
    add_access(&sum->accesses[i], &more->accesses[i]);
  for (unsigned i = 0; sum->hot_spots && i < HOT_SPOTS; i++) {
    sum->hot_spots->slices[i] += more->hot_spots->slices[i];
    sum->hot_spots->float_sectors[i] += more->hot_spots->float_sectors[i];
  }
  sum->all_blocks.cycles += more->all_blocks.cycles;
  sum->all_blocks.misses += more->all_blocks.misses;
  sum->longest_block = longer_path(sum->longest_block, more->longest_block, tallier->device);
  add_moments(&sum->inner_blocks, more->inner_blocks);
}

// Empties `more`.
static void absorb(Tallies *sum, Tallies *more, const Tallier *tallier) {
  if (!more->runs) return;
  if (sum->runs) {
    add_tallies(sum, more, tallier);
    free_tallies(more);
  } else {
    *sum = *more;
    *more = (Tallies){0};
  }
}

static Tallies gather_layer(Tallier *tallier, Layer layer) {
  Tallies sum = {0};
  VEC_FOR_EACH (worker, &tallier->workers) {
    Tallies *own = &(*worker)->tallies[layer];
    for (uint32_t i = 0; own->runs && i < tallier->plan->access_count; i++)
      cursor_move(&own->accesses[i].cursor, &tallier->footprint, NULL);
    absorb(&sum, own, tallier);
  }
  return sum;
}

// In a sample, some spots are hot by chance, or because of one block. So each keeps only as much of
// its difference from the mean as the two halves have in common. The result goes to `even`.
static void keep_common_heat(uint64_t *even, uint64_t *odd) {
  double mean = 0, sums = 0, differences = 0;
  for (unsigned i = 0; i < HOT_SPOTS; i++) mean += (double)(even[i] + odd[i]) / HOT_SPOTS;
  for (unsigned i = 0; i < HOT_SPOTS; i++) {
    sums += pow((double)(even[i] + odd[i]) - mean, 2);
    differences += pow((double)even[i] - (double)odd[i], 2);
  }
  double common = sums > differences ? 1 - differences / sums : 0;
  for (unsigned i = 0; i < HOT_SPOTS; i++) {
    even[i] = (uint64_t)llround(mean + common * ((double)(even[i] + odd[i]) - mean));
    odd[i] = 0;
  }
}

// Which site is the first to miss a line depends on the schedule, but the sum over all does not. So
// it is the sum so far that is rounded.
static void scale(const Selection *selection, uint64_t *count, uint64_t *sum) {
  uint64_t before = selection_scale(selection, LAYER_EVEN, *sum);
  *sum += *count;
  *count = selection_scale(selection, LAYER_EVEN, *sum) - before;
}

// Only what the time model reads: counters come from launches that are counted whole.
static void scale_up(Tallies *drawn, const Tallier *tallier) {
  const Selection *selection = &tallier->selection;
  for (uint32_t i = 0; i < tallier->plan->site_count; i++)
    drawn->runs[i].warps = selection_scale(selection, LAYER_EVEN, drawn->runs[i].warps);
  AccessTally sum = {0};
  for (uint32_t i = 0; i < tallier->plan->access_count; i++) {
    AccessTally *access = &drawn->accesses[i];
    scale(selection, &access->l1_cycles, &sum.l1_cycles);
    scale(selection, &access->l2_units, &sum.l2_units);
    scale(selection, &access->bus_bytes, &sum.bus_bytes);
    scale(selection, &access->misses, &sum.misses);
    scale(selection, &access->random_lines, &sum.random_lines);
    scale(selection, &access->revisits, &sum.revisits);
    scale(selection, &access->revisited_lines, &sum.revisited_lines);
  }
  HotSpots *hot = drawn->hot_spots;
  for (unsigned i = 0; hot && i < HOT_SPOTS; i++) {
    hot->slices[i] = selection_scale(selection, LAYER_EVEN, hot->slices[i]);
    hot->float_sectors[i] = selection_scale(selection, LAYER_EVEN, hot->float_sectors[i]);
  }
  drawn->all_blocks.cycles *= selection_weight(selection, LAYER_EVEN);
  drawn->all_blocks.misses *= selection_weight(selection, LAYER_EVEN);
}

const Tallies *tally_finish(Tallier *tallier) {
  Tallies *sum = &tallier->sum;
  free_tallies(sum);
  *sum = gather_layer(tallier, LAYER_SURE);
  Tallies drawn = gather_layer(tallier, LAYER_EVEN), odd = gather_layer(tallier, LAYER_ODD);
  if (drawn.hot_spots && odd.hot_spots) {
    keep_common_heat(drawn.hot_spots->slices, odd.hot_spots->slices);
    keep_common_heat(drawn.hot_spots->float_sectors, odd.hot_spots->float_sectors);
  }
  absorb(&drawn, &odd, tallier);
  if (drawn.runs) scale_up(&drawn, tallier);
  absorb(sum, &drawn, tallier);
  return sum->runs ? sum : NULL;
}
