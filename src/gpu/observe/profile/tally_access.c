// One warp's access comes in, and what it costs in each kind of memory goes to its site's tally.
// This runs once per warp and access of every block that is counted. Keep it cheap.
#include "gpu/observe/profile/request.h"
#include "gpu/observe/profile/tally_state.h"

// Atomics within so many bytes go to one slice of L2.
enum { SLICE_BYTES = 512 };
// Shared memory adds floats with a loop of compare-and-swap, which takes so many passes a turn.
// It counts the increments of one address all at once.
enum { SHARED_FLOAT_PASSES = 10, SHARED_INCREMENT_PASSES = 2 };
// L1 looks up so many lines at once, and merges stores to so many before they go on.
enum { LINES_AT_ONCE = 4 };
// A load from the host's memory takes about as long as so many from the card's.
enum { HOST_MISSES = 4 };

static unsigned hash(uint64_t value, unsigned bits) {
  return (unsigned)(value * 0x9e3779b97f4a7c15U >> (64 - bits));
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

static void wait_for_miss(const Request *request) {
  unsigned misses =
      footprint_is_remote(&request->tallier->footprint, request->access->region) ? HOST_MISSES : 1;
  request->warp->path.misses += misses;
  request->tally->misses += misses;
}

static void join_group(const Request *request) {
  WarpClock *warp = request->warp;
  uint32_t site = request->access->actor.site;
  warp->stored_lines = 0;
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

static bool merges_with_last_store(const Request *request, const Lines *lines) {
  uint64_t both = lines->line[0] << 8 | (unsigned)lines->sectors[0] << 4 | lines->count;
  bool merges = lines->count <= LINES_AT_ONCE && both == request->warp->stored_lines;
  request->warp->stored_lines = both;
  return merges;
}

static void go_past_l1(const Request *request, const Lines *lines) {
  AccessTally *tally = request->tally;
  const Region *region = request->access->region;
  bool writes = request->site->access != ACCESS_LOAD;
  if (tally->cursor.region != region) {
    tally->cursor.reads = request->site->access != ACCESS_STORE;
    tally->cursor.writes = writes;
    tally->cursor.layer = request->block->layer;
    cursor_move(&tally->cursor, &request->tallier->footprint, region);
  }
  unsigned sectors = lines_count_pieces(lines, SECTOR_BYTES);
  for (unsigned i = 0; i < lines->count; i++)
    cursor_touch(&tally->cursor, lines->line[i], lines->sectors[i]);
  if (writes)
    tally->cursor.stored_bytes +=
        count_lanes(request->access->actor.lanes) * request->access->bytes;
  if (request->site->access == ACCESS_STORE && merges_with_last_store(request, lines)) return;
  tally->l2_units += (writes ? l2_write_units : l2_read_units)(lines->count, sectors);
  tally->l2_sectors += sectors;
  if (footprint_is_remote(&request->tallier->footprint, region))
    tally->bus_bytes += sectors * SECTOR_BYTES;
  if (lines->count >= WARP_SIZE / 2 && (request->planned->wraps || lines_look_random(lines)))
    tally->random_lines += lines->count;
}

static unsigned ideal_sectors(const Request *request, unsigned addresses) {
  return (addresses * request->access->bytes - 1) / request->tallier->fetch_bytes + 1;
}

static void count_global(const Request *request, const Lines *lines) {
  const Access *access = request->access;
  Counters *counters = &request->tally->counters;
  unsigned sectors = lines_count_pieces(lines, request->tallier->fetch_bytes);
  // The layout of a texture is not the program's to choose, so none of its sectors is waste.
  unsigned ideal =
      request->site->texture ? sectors : ideal_sectors(request, request_count_addresses(access));
  unsigned bytes = count_lanes(access->actor.lanes) * access->bytes;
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

// NVIDIA's L1 has the banks of shared memory, so lines conflict only where their words do.
static unsigned load_cycles(const Request *request, unsigned lines) {
  const SmLimits *sm = request->tallier->device->sm;
  if (lines <= LINES_AT_ONCE || sm->is_amd) return lines;
  unsigned passes = request_passes(sm, request->access, request->access->bytes, true).taken;
  unsigned least = LINES_AT_ONCE + lines / LINES_AT_ONCE;
  return passes > least ? (passes < lines ? passes : lines) : least;
}

static void access_global(const Request *request) {
  Lines lines;
  request_lines(request->access, &lines);
  if (request->tallier->detailed) count_global(request, &lines);
  bool is_load = request->site->access == ACCESS_LOAD;
  use_l1(request, is_load ? load_cycles(request, lines.count) : lines.count);
  if (request->planned->revisits && lines.count > LINES_AT_ONCE && !request->warp->group_turn) {
    request->tally->revisits++;
    request->tally->revisited_lines += lines.count;
  }
  if (is_load) {
    if (request->site->order == ORDER_WEAK) look_up(request->block, &lines);
    if (!lines.count) return;
    if (!request->warp->group_missed) wait_for_miss(request);
    request->warp->group_missed = true;
  }
  go_past_l1(request, &lines);
}

// It moves whole lines between L2 and shared memory, and the warp waits for none.
static void access_in_bulk(const Request *request) {
  const Access *access = request->access;
  if (access->region->kind == REGION_SHARED) return;
  Counters *counters = &request->tally->counters;
  bool is_load = request->site->access == ACCESS_LOAD;
  Lines lines = {0};
  FOR_EACH_LANE (lane, access->actor.lanes) {
    uint64_t address = access->region->address + access_offset(access, lane);
    *(is_load ? &counters->global_load_bytes : &counters->global_store_bytes) += access->bytes;
    if (address % LINE_BYTES) continue;
    lines.line[lines.count] = address / LINE_BYTES;
    lines.sectors[lines.count++] = 0xf;
  }
  use_l1(request, lines.count);
  go_past_l1(request, &lines);
}

// A pass serves one lane for each address of a sector.
static void count_passes(const Request *request, const Lines *lines, const Addresses *addresses) {
  uint8_t passes[WARP_SIZE][LINE_BYTES / SECTOR_BYTES] = {0};
  HotSpots *hot = request->block->tallies->hot_spots;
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
  counters->global_atomics += count_lanes(access->actor.lanes);
  counters->global_atomic_conflicts += count_lanes(access->actor.lanes) - addresses.count;
  if (request->tallier->detailed)
    offer_sample(request, lines_count_pieces(&lines, request->tallier->fetch_bytes),
                 ideal_sectors(request, addresses.count));
  use_l1(request, lines.count);
  count_passes(request, &lines, &addresses);
  if (request->planned->result_needed) wait_for_miss(request);
  go_past_l1(request, &lines);
}

// Unlike those of a load, lanes with one address take turns in its bank.
static unsigned shared_atomic_passes(const Request *request) {
  const Access *access = request->access;
  if (request->planned->is_combined) return 1;
  if (request->planned->increments) return SHARED_INCREMENT_PASSES;
  const SmLimits *sm = request->tallier->device->sm;
  if (!request->planned->adds_floats || sm->is_amd) return request_atomic_passes(sm, access).taken;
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
  unsigned lanes = count_lanes(access->actor.lanes);
  counters->shared_atomic_requests += !access->same_request;
  counters->shared_atomics += lanes;
  counters->shared_atomic_conflicts += lanes - request_count_addresses(access);
  BankPasses passes = request_atomic_passes(request->tallier->device->sm, access);
  offer_sample(request, passes.taken, passes.ideal);
}

static void access_shared(const Request *request) {
  const Access *access = request->access;
  const Site *site = request->site;
  const PlannedSite *planned = request->planned;
  unsigned bytes = access->bytes;
  if (planned->window_bytes &&
      request_is_aligned(access, planned->window_bytes, planned->window_offset)) {
    if (planned->continues_earlier_load) return;
    bytes = planned->window_bytes;
  }
  BankPasses passes =
      request_passes(request->tallier->device->sm, access, bytes, site->access == ACCESS_LOAD);
  use_l1(request, passes.taken);
  if (!request->tallier->detailed) return;
  Counters *counters = &request->tally->counters;
  if (site->access == ACCESS_LOAD) {
    counters->shared_load_requests += !access->same_request;
    counters->shared_load_wavefronts += passes.taken;
    counters->shared_load_conflicts += passes.taken - passes.ideal;
  } else {
    counters->shared_store_requests += !access->same_request;
    counters->shared_store_wavefronts += passes.taken;
    counters->shared_store_conflicts += passes.taken - passes.ideal;
  }
  offer_sample(request, passes.taken, passes.ideal);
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

void tally_access(void *state, const Access *access) {
  BlockState *block = state;
  Tallier *tallier = block->worker->tallier;
  const PlannedSite *planned = &block->planned[access->actor.site];
  Request request = {.access = access,
                     .site = &tallier->sites[access->actor.site],
                     .planned = planned,
                     .block = block,
                     .tallier = tallier,
                     .tally = &block->tallies->accesses[planned->access],
                     .warp = &block->warps[access->actor.warp]};
  if (request.site->unit == UNIT_NONE) return;
  if (planned->is_bulk) return access_in_bulk(&request);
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
