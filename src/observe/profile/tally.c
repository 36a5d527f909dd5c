// Everything here runs once per warp and event, in most programs that read a clock. Keep it cheap.
#include "observe/profile/tally.h"

#include <string.h>

#include "observe/profile/request.h"

// L1 is modelled for each block alone, so that the result does not depend on the schedule. It is
// larger than a card's, where a block's warps share lines by running in step.
enum { CACHE_BITS = 12, BLOCK_NUMBER_BITS = 18 };
// Atomics within so many bytes go to one slice of L2.
enum { SLICE_BYTES = 512 };
// Shared memory adds floats with a loop of compare-and-swap, which takes so many passes a turn.
// It counts the increments of one address all at once.
enum { SHARED_FLOAT_PASSES = 10, SHARED_INCREMENT_PASSES = 2 };
// A load from the host's memory takes about as long as so many from the card's.
enum { HOST_MISSES = 4 };

typedef struct {
  Path path;
  uint32_t group_site, group_turn; // of the loads that are under way
  bool group_missed;
} WarpClock;

typedef struct BlockState {
  struct Worker *worker;
  const PlannedSite *planned;
  RunTally *runs;
  uint64_t number; // tells its lines in the cache from those of other blocks
  struct BlockState *next_idle;
  WarpClock warps[MAX_BLOCK_WARPS];
} BlockState;

typedef struct Worker {
  Tallier *tallier;
  Tallies tallies; // `runs` is NULL until its first block of a launch
  BlockState *idle;
  uint64_t blocks_begun;
  uint64_t cache[1 << CACHE_BITS]; // line, block's number, and four bits for the sectors
} Worker;

static unsigned hash(uint64_t value, unsigned bits) {
  return (unsigned)(value * 0x9e3779b97f4a7c15U >> (64 - bits));
}

static double nominal_cycles(Path path, const Device *device) {
  return path.cycles + path.misses * device->speed.l2_cycles;
}

static Path longer_path(Path a, Path b, const Device *device) {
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
  tallier->block_warps = (unsigned)(dim3_volume(launch->block) + WARP_SIZE - 1) / WARP_SIZE;
  while (tallier->workers.count < workers) {
    Worker *worker = alloc_aligned(sizeof *worker);
    worker->tallier = tallier;
    VEC_PUSH(&tallier->workers, worker);
  }
}

static void start_tallies(Tallies *tallies, const Plan *plan) {
  tallies->runs = alloc_aligned((plan->site_count + 1) * sizeof(RunTally));
  tallies->accesses = alloc_aligned((plan->access_count + 1) * sizeof(AccessTally));
  if (plan->has_atomics) tallies->hot_spots = alloc_aligned(sizeof(HotSpots));
}

static void *begin_block(void *self, unsigned worker_index, uint64_t block) {
  (void)block;
  Tallier *tallier = self;
  Worker *worker = tallier->workers.items[worker_index];
  if (!worker->tallies.runs) start_tallies(&worker->tallies, tallier->plan);
  BlockState *state = worker->idle ? worker->idle : alloc_aligned(sizeof *state);
  worker->idle = state->next_idle;
  state->worker = worker;
  state->planned = tallier->plan->sites;
  state->runs = worker->tallies.runs;
  state->number = ++worker->blocks_begun % (1 << BLOCK_NUMBER_BITS);
  if (!state->number) memset(worker->cache, 0, sizeof worker->cache);
  memset(state->warps, 0, tallier->block_warps * sizeof *state->warps);
  return state;
}

static Path slowest_warp(const BlockState *block) {
  const Tallier *tallier = block->worker->tallier;
  Path path = block->warps[0].path;
  for (unsigned warp = 1; warp < tallier->block_warps; warp++)
    path = longer_path(path, block->warps[warp].path, tallier->device);
  return path;
}

static void end_block(void *state) {
  BlockState *block = state;
  Worker *worker = block->worker;
  Tallies *tallies = &worker->tallies;
  Path path = slowest_warp(block);
  tallies->all_blocks.cycles += path.cycles;
  tallies->all_blocks.misses += path.misses;
  tallies->longest_block = longer_path(tallies->longest_block, path, worker->tallier->device);
  block->next_idle = worker->idle;
  worker->idle = block;
}

// Warps pass a barrier one at a time, after the slowest has come.
static void block_barrier(void *state) {
  BlockState *block = state;
  unsigned warps = block->worker->tallier->block_warps;
  Path path = slowest_warp(block);
  path.cycles += warps;
  for (unsigned warp = 0; warp < warps; warp++) block->warps[warp] = (WarpClock){.path = path};
}

static unsigned lanes_in(LaneMask lanes) {
  return lanes == ALL_LANES ? WARP_SIZE : count_lanes(lanes);
}

static void ran(void *state, const Actor *actor, LaneMask taken) {
  BlockState *block = state;
  RunTally *run = &block->runs[actor->site];
  run->warps++;
  run->lanes += lanes_in(actor->lanes);
  run->splits += taken && taken != actor->lanes;
  block->warps[actor->warp].path.cycles += block->planned[actor->site].run_cycles;
}

// One access, with where it is counted.
typedef struct {
  const Access *access;
  const Site *site;
  const PlannedSite *planned;
  BlockState *block;
  Tallier *tallier;
  AccessTally *tally;
  WarpClock *warp;
} Request;

static int compare_examples(unsigned waste, const Actor *actor, const Sample *known) {
  if (waste != known->cost - known->ideal) return waste > known->cost - known->ideal ? 1 : -1;
  if (actor->lanes != known->actor.lanes) {
    int more_lanes = (int)count_lanes(actor->lanes) - (int)count_lanes(known->actor.lanes);
    if (more_lanes) return more_lanes;
  }
  if (actor->block != known->actor.block) return actor->block < known->actor.block ? 1 : -1;
  return (int)known->actor.warp - (int)actor->warp;
}

bool sample_is_better(const Sample *a, const Sample *b) {
  return a->actor.lanes && compare_examples(a->cost - a->ideal, &a->actor, b) > 0;
}

static void offer_sample(const Request *request, unsigned cost, unsigned ideal) {
  const Access *access = request->access;
  Sample *sample = &request->tally->sample;
  if (compare_examples(cost - ideal, &access->actor, sample) <= 0) return;
  *sample = (Sample){.actor = access->actor,
                     .is_shared = access->region->kind == REGION_SHARED,
                     .bytes = access->bytes,
                     .cost = cost,
                     .ideal = ideal,
                     .name = access->region->name};
  FOR_EACH_LANE (lane, access->actor.lanes) {
    sample->offsets[lane] = access->region->address % LINE_BYTES + access_offset(access, lane);
  }
}

static void use_l1(const Request *request, unsigned cycles) {
  request->tally->l1_cycles += cycles;
  request->warp->path.cycles += cycles;
}

static bool is_in_host_memory(const Region *region) {
  return region->kind == REGION_PINNED || region->kind == REGION_REGISTERED;
}

static void wait_for_miss(const Request *request) {
  unsigned misses = is_in_host_memory(request->access->region) ? HOST_MISSES : 1;
  request->warp->path.misses += misses;
  request->tally->misses += misses;
}

static void join_group(const Request *request) {
  WarpClock *warp = request->warp;
  uint32_t site = request->access->actor.site;
  if (warp->group_site == site && ++warp->group_turn < request->planned->group_turns) return;
  warp->group_site = site;
  warp->group_turn = 0;
  warp->group_missed = false;
}

// Leaves in `lines` the sectors that L1 does not hold, and brings them there.
static void look_up(BlockState *block, Lines *lines) {
  unsigned missed = 0;
  for (unsigned i = 0; i < lines->count; i++) {
    uint64_t *entry = &block->worker->cache[hash(lines->line[i], CACHE_BITS)];
    uint64_t tag = (lines->line[i] << BLOCK_NUMBER_BITS | block->number) << 4;
    uint64_t known = (*entry ^ tag) < 16 ? *entry : tag;
    unsigned absent = lines->sectors[i] & ~(unsigned)known;
    if (!absent) continue;
    *entry = known | absent;
    lines->line[missed] = lines->line[i];
    lines->sectors[missed++] = (uint8_t)absent;
  }
  lines->count = missed;
}

static unsigned sectors_in(const Lines *lines) {
  unsigned sectors = 0;
  for (unsigned i = 0; i < lines->count; i++) sectors += count_sectors(lines->sectors[i]);
  return sectors;
}

static void go_past_l1(const Request *request, const Lines *lines) {
  AccessTally *tally = request->tally;
  const Region *region = request->access->region;
  bool writes = request->site->access != ACCESS_LOAD;
  if (tally->cursor.region != region) {
    tally->cursor.reads = request->site->access != ACCESS_STORE;
    tally->cursor.writes = writes;
    cursor_move(&tally->cursor, &request->tallier->footprint, region);
  }
  unsigned sectors = sectors_in(lines);
  for (unsigned i = 0; i < lines->count; i++)
    cursor_touch(&tally->cursor, lines->line[i], lines->sectors[i]);
  if (writes)
    tally->cursor.stored_bytes += lanes_in(request->access->actor.lanes) * request->access->bytes;
  tally->l2_units += (writes ? l2_write_units : l2_read_units)(lines->count, sectors);
  tally->l2_sectors += sectors;
  if (is_in_host_memory(region)) tally->bus_bytes += sectors * SECTOR_BYTES;
  if (lines->count >= HALF_WARP && lines_look_random(lines)) tally->random_lines += lines->count;
}

static unsigned ideal_sectors(const Access *access, unsigned addresses) {
  return (addresses * access->bytes + SECTOR_BYTES - 1) / SECTOR_BYTES;
}

static void count_global(const Request *request, const Lines *lines) {
  const Access *access = request->access;
  Counters *counters = &request->tally->counters;
  unsigned sectors = sectors_in(lines);
  unsigned ideal = ideal_sectors(access, request_count_addresses(access));
  unsigned bytes = lanes_in(access->actor.lanes) * access->bytes;
  if (request->site->access == ACCESS_LOAD) {
    counters->global_load_requests += !access->same_request;
    counters->global_load_sectors += sectors;
    counters->global_load_ideal_sectors += ideal;
    counters->global_load_bytes += bytes;
  } else {
    counters->global_store_requests += !access->same_request;
    counters->global_store_sectors += sectors;
    counters->global_store_ideal_sectors += ideal;
    counters->global_store_bytes += bytes;
  }
  offer_sample(request, sectors, ideal);
}

static void access_global(const Request *request) {
  Lines lines;
  request_lines(request->access, &lines);
  if (request->tallier->detailed) count_global(request, &lines);
  use_l1(request, lines.count);
  if (request->site->access == ACCESS_LOAD) {
    if (request->site->order == ORDER_WEAK) look_up(request->block, &lines);
    if (!lines.count) return;
    if (!request->warp->group_missed) wait_for_miss(request);
    request->warp->group_missed = true;
  }
  go_past_l1(request, &lines);
}

// A pass serves one lane for each address of a sector.
static void count_passes(const Request *request, const Lines *lines, const Addresses *addresses) {
  uint8_t passes[WARP_SIZE][LINE_BYTES / SECTOR_BYTES] = {0};
  HotSpots *hot = request->block->worker->tallies.hot_spots;
  for (unsigned i = 0; i < addresses->count; i++) {
    uint64_t address = addresses->address[i];
    unsigned line = i < lines->count ? i : lines->count - 1;
    while (lines->line[line] != address / LINE_BYTES) line--;
    uint8_t *most = &passes[line][address % LINE_BYTES / SECTOR_BYTES];
    uint8_t lanes = request->planned->is_combined ? 1 : addresses->lanes[i];
    if (lanes <= *most) continue;
    unsigned more = lanes - *most;
    *most = lanes;
    request->tally->atomic_passes += more;
    hot->slices[hash(address / SLICE_BYTES, __builtin_ctz(HOT_SPOTS))] += more;
    if (request->planned->adds_floats)
      hot->float_sectors[hash(address / SECTOR_BYTES, __builtin_ctz(HOT_SPOTS))] += more;
  }
}

static void atomic_global(const Request *request) {
  const Access *access = request->access;
  Lines lines;
  Addresses addresses;
  request_lines(access, &lines);
  request_addresses(access, &addresses);
  Counters *counters = &request->tally->counters;
  counters->global_atomic_requests += !access->same_request;
  counters->global_atomics += lanes_in(access->actor.lanes);
  counters->global_atomic_conflicts += lanes_in(access->actor.lanes) - addresses.count;
  if (request->tallier->detailed)
    offer_sample(request, sectors_in(&lines), ideal_sectors(access, addresses.count));
  use_l1(request, lines.count);
  count_passes(request, &lines, &addresses);
  if (request->planned->result_needed) wait_for_miss(request);
  go_past_l1(request, &lines);
}

// Unlike those of a load, lanes with one address take turns in its bank.
static unsigned shared_atomic_passes(const Request *request) {
  const Access *access = request->access;
  if (request->planned->is_combined) return 1;
  if (request->site->increments) return SHARED_INCREMENT_PASSES;
  if (!request->planned->adds_floats) return request_busiest_bank(access);
  Addresses addresses;
  request_addresses(access, &addresses);
  unsigned turns = 1;
  for (unsigned i = 0; i < addresses.count; i++)
    if (addresses.lanes[i] > turns) turns = addresses.lanes[i];
  return turns * SHARED_FLOAT_PASSES;
}

static void atomic_shared(const Request *request) {
  const Access *access = request->access;
  use_l1(request, shared_atomic_passes(request));
  if (!request->tallier->detailed) return;
  Counters *counters = &request->tally->counters;
  unsigned lanes = lanes_in(access->actor.lanes);
  counters->shared_atomic_requests += !access->same_request;
  counters->shared_atomics += lanes;
  counters->shared_atomic_conflicts += lanes - request_count_addresses(access);
  offer_sample(request, request_busiest_bank(access), 1);
}

static void access_shared(const Request *request) {
  const Access *access = request->access;
  const Site *site = request->site;
  unsigned bytes = access->bytes;
  if (site->window_bytes && request_is_aligned(access, site->window_bytes, site->window_offset)) {
    if (site->continues_earlier_load) return;
    bytes = site->window_bytes;
  }
  Wavefronts wavefronts = request_wavefronts(access, bytes, site->access == ACCESS_LOAD);
  use_l1(request, wavefronts.taken);
  if (!request->tallier->detailed) return;
  Counters *counters = &request->tally->counters;
  if (site->access == ACCESS_LOAD) {
    counters->shared_load_requests += !access->same_request;
    counters->shared_load_wavefronts += wavefronts.taken;
    counters->shared_load_conflicts += wavefronts.taken - wavefronts.ideal;
  } else {
    counters->shared_store_requests += !access->same_request;
    counters->shared_store_wavefronts += wavefronts.taken;
    counters->shared_store_conflicts += wavefronts.taken - wavefronts.ideal;
  }
  offer_sample(request, wavefronts.taken, wavefronts.ideal);
}

// A card interleaves its threads' stacks, so that lanes at one offset share a line. Stores go on
// to L2.
static void access_local(const Request *request) {
  unsigned words = (request->access->bytes + BANK_BYTES - 1) / BANK_BYTES;
  uint64_t stack_bytes = request->access->region->size / WARP_SIZE / request->tallier->block_warps;
  unsigned lines = words * request_count_stack_places(request->access, stack_bytes);
  request->tally->counters.local_requests += !request->access->same_request;
  use_l1(request, lines);
  unsigned sectors = 4 * lines < WARP_SIZE * words ? 4 * lines : WARP_SIZE * words;
  if (request->site->access != ACCESS_LOAD)
    request->tally->l2_units += l2_write_units(lines, sectors);
}

// The constant cache serves one address at a time.
static void access_constant(const Request *request) {
  request->tally->counters.constant_requests += !request->access->same_request;
  use_l1(request, 2 * request_count_addresses(request->access) - 1);
}

static void accessed(void *state, const Access *access) {
  BlockState *block = state;
  Tallier *tallier = block->worker->tallier;
  const PlannedSite *planned = &block->planned[access->actor.site];
  Request request = {.access = access,
                     .site = &tallier->sites[access->actor.site],
                     .planned = planned,
                     .block = block,
                     .tallier = tallier,
                     .tally = &block->worker->tallies.accesses[planned->access],
                     .warp = &block->warps[access->actor.warp]};
  if (request.site->unit == UNIT_NONE) return;
  if (planned->group_turns && !access->same_request) join_group(&request);
  bool is_atomic = request.site->access == ACCESS_ATOMIC;
  switch (access->region->kind) {
  case REGION_PARAMETERS: break;
  case REGION_LOCAL: access_local(&request); break;
  case REGION_CONSTANT: access_constant(&request); break;
  case REGION_SHARED: is_atomic ? atomic_shared(&request) : access_shared(&request); break;
  default: is_atomic ? atomic_global(&request) : access_global(&request);
  }
}

Observer tally_observer(Tallier *tallier) {
  return (Observer){.self = tallier,
                    .begin_launch = begin_launch,
                    .begin_block = begin_block,
                    .end_block = end_block,
                    .access = accessed,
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
}

const Tallies *tally_finish(Tallier *tallier) {
  Tallies *sum = &tallier->sum;
  free_tallies(sum);
  VEC_FOR_EACH (worker, &tallier->workers) {
    Tallies *own = &(*worker)->tallies;
    if (!own->runs) continue;
    for (uint32_t i = 0; i < tallier->plan->access_count; i++)
      cursor_move(&own->accesses[i].cursor, &tallier->footprint, NULL);
    if (sum->runs) {
      add_tallies(sum, own, tallier);
      free_tallies(own);
    } else {
      *sum = *own;
      *own = (Tallies){0};
    }
  }
  return sum->runs ? sum : NULL;
}
