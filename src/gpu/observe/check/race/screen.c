// Keeps the tags and the ticks.
#include "gpu/observe/check/race/screen.h"

#include <pthread.h>

#include "gpu/engine/kernel.h"
#include "gpu/engine/roots.h"
#include "gpu/ir/windows.h"
#include "gpu/memory/backing.h"
#include "gpu/memory/room.h"
#include "gpu/memory/side_table.h"
#include "gpu/observe/check/race/lockstep.h"
#include "gpu/observe/check/race/screen_bits.h"
#include "gpu/observe/check/race/screen_tags.h"

#define ID_LIMIT ((UINT32_C(1) << ID_BITS) - 1)
enum {
  LEAST_BYTES_FOR_BITS = 1 << 16,
  LARGEST_GRANULE = 16,
  LONG_BLOCK_SWEEPS = 1 << 16,
  SHARED_TICK = MAX_BLOCK_WARPS * WARP_SIZE
};

// A store through a pointer that was loaded may go anywhere, but most regions get none. So once a
// block has ended without one, or has long run, loads from there go unheard, and a store after that
// is a doubt.
typedef enum { USE_UNDECIDED, USE_READ_ONLY, USE_WRITTEN } PresumedUse;

// Those of earlier launches are below the floor, whatever their granule was.
typedef struct {
  uint32_t *tags; // NULL if the host has no room
  uint64_t room_bytes;
  unsigned granule_bits;
  uint32_t launch;
  uint64_t granules;
  _Atomic PresumedUse use;
  bool uses_bits;   // in this launch, in place of the tags
  VEC(Planes) bits; // by worker
} RegionTags;

typedef struct {
  const Region *region;
  RegionTags *tags;
  const Trail *plane; // or NULL
} SiteTags;

typedef struct {
  _Alignas(CACHE_LINE_BYTES) RaceScreen *screen;
  SiteTags *sites;
  // In global memory. A tick is taken only when it is needed.
  uint32_t slot, tick, block_floor;
  bool starts_block, needs_tick;
  uint64_t blocks, sweeps; // that it has begun, and admitted
  // In shared memory, where each barrier of the block raises the floor.
  RegionTags *shared;
  uint32_t shared_floor, shared_clock, team_size;
  uint32_t *team_ticks; // by first thread
  uint32_t last_site;
  bool has_warp_barriers; // since the block's last barrier
} ScreenWorker;

typedef struct {
  const uint8_t *planes;       // by site
  bool has_failed;             // a bet on planes or on a region's use, so it makes no more
  _Atomic uint32_t least_tile; // of those that have had a barrier
} ScreenFacts;

struct RaceScreen {
  AddressSpace *memory;
  pthread_mutex_t lock; // of the table's entries
  SideTable by_region;
  uint32_t floor, launches;
  Map kernels; // ScreenFacts, by the address of a KernelInfo
  // Of the launch:
  const Launch *launch;
  const Site *sites;
  const RaceFacts *race_facts;
  ScreenFacts *facts;
  bool has_regions;
  _Atomic bool has_compared; // the values of two stores
  _Atomic bool has_missed;   // an interpreted access, for lack of room
  _Atomic bool has_lost_bet; // see `has_failed`
  VEC(RegionTags *) with_bits;
  uint32_t members, tick_ids; // the ids of a slot, and of a tick
  ScreenWorker *workers;
  unsigned worker_count;
};

static void free_tags(RegionTags *tags) {
  if (tags->tags) backing_put((uint8_t *)tags->tags, tags->room_bytes);
}

static void free_entry(void *entry) {
  RegionTags *tags = entry;
  VEC_FOR_EACH (bits, &tags->bits) planes_free(bits);
  VEC_FREE(&tags->bits);
  free_tags(tags);
  free(tags);
}

RaceScreen *race_screen_create(AddressSpace *memory) {
  RaceScreen *screen = alloc_zeroed(1, sizeof *screen);
  *screen = (RaceScreen){memory, PTHREAD_MUTEX_INITIALIZER, {.free_entry = free_entry}, .floor = 1};
  side_table_attach(&screen->by_region, memory);
  return screen;
}

void race_screen_destroy(RaceScreen *screen) {
  side_table_detach(&screen->by_region, screen->memory);
  map_free(&screen->kernels);
  VEC_FREE(&screen->with_bits);
  free(screen);
}

static uint32_t power_of_two_above(uint64_t count) {
  return count > 1 ? UINT32_C(2) << (63 - __builtin_clzll(count - 1)) : 1;
}

static ScreenFacts *find_facts(Map *kernels, const Graph *graph) {
  uintptr_t key = (uintptr_t)graph->info;
  ScreenFacts **facts = (ScreenFacts **)map_slot(kernels, &key, sizeof key);
  if (*facts) return *facts;
  *facts = ARENA_NEW(&kernels->keys, ScreenFacts, 1);
  (*facts)->planes = planes_of_sites(&kernels->keys, graph);
  (*facts)->least_tile = WARP_SIZE;
  return *facts;
}

void race_screen_begin_launch(RaceScreen *screen, const Launch *launch, const RaceFacts *facts,
                              unsigned workers) {
  if (screen->floor > ID_LIMIT / 4) {
    side_table_clear(&screen->by_region);
    screen->floor = 1;
  }
  screen->launch = launch;
  screen->race_facts = facts;
  screen->sites = kernel_info(launch->kernel)->sites;
  screen->facts = find_facts(&screen->kernels, &launch->kernel->graph);
  screen->has_regions = screen->has_compared = false;
  screen->launches++;
  screen->has_missed = screen->has_lost_bet = false;
  screen->members = power_of_two_above(dim3_volume(launch->block)) * (launch->block.x % 16 ? 2 : 1);
  screen->tick_ids = screen->members * power_of_two_above(workers);
  screen->floor = (uint32_t)align_up(screen->floor, screen->tick_ids);
  screen->worker_count = workers;
  screen->workers = alloc_aligned(workers * sizeof(ScreenWorker));
}

bool race_screen_settle(RaceScreen *screen) {
  VEC_FOR_EACH (tags, &screen->with_bits)
    if (planes_settle((*tags)->bits.items, screen->worker_count, (*tags)->granules))
      screen->has_lost_bet = true;
  return !screen->has_lost_bet && !screen->has_missed;
}

bool race_screen_end_launch(RaceScreen *screen) {
  race_screen_settle(screen);
  screen->with_bits.count = 0;
  if (screen->has_lost_bet) screen->facts->has_failed = true;
  uint32_t highest = 0;
  for (ScreenWorker *own = screen->workers; own < screen->workers + screen->worker_count; own++) {
    if (own->tick > highest) highest = own->tick;
    for (size_t i = 0; own->shared && i < screen->launch->kernel->graph.shared.count; i++)
      free_tags(&own->shared[i]);
    free(own->shared);
    free(own->sites);
    free(own->team_ticks);
  }
  if (highest) screen->floor = highest + screen->tick_ids;
  free(screen->workers);
  return screen->has_regions && !screen->has_lost_bet && !screen->has_missed &&
         !screen->has_compared;
}

void *race_screen_open(RaceScreen *screen, unsigned worker) {
  ScreenWorker *own = &screen->workers[worker];
  if (own->screen) return own;
  own->screen = screen;
  own->sites = alloc_zeroed(kernel_info(screen->launch->kernel)->site_count, sizeof(SiteTags));
  own->shared = alloc_zeroed(screen->launch->kernel->graph.shared.count, sizeof(RegionTags));
  own->team_ticks = alloc_zeroed(screen->members, sizeof(uint32_t));
  own->slot = worker * screen->members;
  own->tick = screen->floor;
  return own;
}

static bool try_bits(RaceScreen *screen, RegionTags *tags) {
  if (screen->facts->has_failed) return false;
  while (tags->bits.count < screen->worker_count) VEC_PUSH(&tags->bits, (Planes){0});
  VEC_FOR_EACH (bits, &tags->bits) bits->opened = 0;
  VEC_PUSH(&screen->with_bits, tags);
  return true;
}

// A granule is as large as the smallest access that may reach the region.
static void fit_tags(RaceScreen *screen, RegionTags *tags, const Region *region) {
  const Kernel *kernel = screen->launch->kernel;
  bool is_shared = region->kind == REGION_SHARED;
  bool suits_bits =
      !is_shared && region->kind != REGION_HEAP && region->size >= LEAST_BYTES_FOR_BITS;
  bool has_barrier = false;
  FOR_EACH_STEP (step, &kernel->graph) has_barrier |= step->op == OP_BARRIER;
  uint64_t roots = is_shared ? 0 : launch_roots_into(screen->launch, region),
           sizes = LARGEST_GRANULE | region->address;
  FOR_EACH_STEP (step, &kernel->graph) {
    if (!op_is_access(step->op)) continue;
    uint64_t window = step->detail.access.window;
    if (is_shared ? window != SHARED_WINDOW && (window || !step->detail.access.may_be_shared)
                  : !(roots_of_step(&kernel->roots, step) & roots))
      continue;
    sizes |= step->site.bytes;
    suits_bits &= step->op == OP_STORE || (step->op == OP_LOAD && !has_barrier);
  }
  tags->granule_bits = (unsigned)__builtin_ctzll(sizes);
  tags->granules = (region->size >> tags->granule_bits) + 1;
  tags->launch = screen->launches;
  bool is_named = kernel->roots.written & roots & ~UNKNOWN_ROOT;
  tags->use = is_shared || is_named || screen->facts->has_failed ? USE_WRITTEN : USE_UNDECIDED;
  if ((tags->uses_bits = suits_bits && try_bits(screen, tags))) return;
  uint64_t bytes = tags->granules * sizeof(uint32_t);
  if (tags->tags && bytes <= tags->room_bytes) return;
  free_tags(tags);
  tags->tags = (uint32_t *)room_take(screen->memory, tags->room_bytes = bytes);
}

static RegionTags *find_tags(ScreenWorker *own, const Region *region) {
  RaceScreen *screen = own->screen;
  if (region->kind == REGION_SHARED) {
    if (!own->shared[region->number].tags) fit_tags(screen, &own->shared[region->number], region);
    return &own->shared[region->number];
  }
  pthread_mutex_lock(&screen->lock);
  screen->has_regions = true;
  RegionTags *tags = side_table_get(&screen->by_region, region);
  if (!tags) tags = side_table_offer(&screen->by_region, region, alloc_zeroed(1, sizeof *tags));
  if (tags->launch != screen->launches) fit_tags(screen, tags, region);
  pthread_mutex_unlock(&screen->lock);
  return tags;
}

// False if the access cannot be screened.
static inline bool start_visit(ScreenWorker *own, uint32_t site, const Region *region,
                               TagVisit *visit) {
  SiteTags *known = &own->sites[site];
  if (known->region != region) {
    RegionTags *tags = find_tags(own, region);
    *known = (SiteTags){region, tags, NULL};
    if (tags->uses_bits)
      known->plane =
          planes_open(&tags->bits.items[own - own->screen->workers],
                      own->screen->facts->planes[site], own->screen->memory, tags->granules);
  }
  const Site *how = &own->screen->sites[site];
  if (how->access != ACCESS_LOAD && known->tags->use != USE_WRITTEN &&
      atomic_exchange(&known->tags->use, USE_WRITTEN) == USE_READ_ONLY)
    own->screen->has_lost_bet = true;
  *visit = (TagVisit){known->tags->tags, known->tags->granule_bits, own->screen->floor,
                      .claims = how->access == ACCESS_ATOMIC && how->scope == SCOPE_BLOCK &&
                                region->kind != REGION_SHARED};
  return (known->plane ? how->access != ACCESS_ATOMIC : visit->tags && !known->tags->uses_bits) &&
         how->bytes >> visit->granule_bits;
}

void race_screen_note(RaceScreen *screen, unsigned worker, const Access *access) {
  TagVisit visit;
  ScreenWorker *own = race_screen_open(screen, worker);
  if (!start_visit(own, access->actor.site, access->region, &visit)) {
    screen->has_missed = true;
    return;
  }
  if (own->sites[access->actor.site].plane) {
    uint64_t offsets[WARP_SIZE];
    FOR_EACH_LANE (lane, access->actor.lanes) offsets[lane] = access_offset(access, lane);
    Sweep sweep = {.bytes = access->bytes, .lanes = access->actor.lanes, .offsets = offsets};
    if (plane_add(own->sites[access->actor.site].plane, &sweep, visit.granule_bits))
      screen->has_lost_bet = true;
    return;
  }
  AccessKind kind = screen->sites[access->actor.site].access;
  FOR_EACH_LANE (lane, access->actor.lanes) {
    uint64_t offset = access_offset(access, lane);
    uint8_t value[2 * LARGEST_GRANULE];
    bool differs = kind == ACCESS_STORE &&
                   visit.tags[offset >> visit.granule_bits] >> TAG_ID_SHIFT >= visit.floor;
    if (differs && !screen->has_compared) screen->has_compared = true;
    if (differs) access_stored_bytes(access, lane, 1, value);
    differs = differs && memcmp(value, access->region->bytes + offset, access->bytes) != 0;
    tags_note(&visit, (ByteRange){offset, offset + access->bytes}, kind, differs);
  }
}

// One access may come in several sweeps, which nothing must order.
static void keep_in_step(ScreenWorker *own, const Sweep *sweep) {
  const RaceScreen *screen = own->screen;
  if (own->last_site != sweep->site &&
      lockstep_orders(screen->race_facts, screen->sites, own->last_site, sweep->site))
    for (uint32_t first = sweep->first_thread / WARP_SIZE * WARP_SIZE;
         first <= sweep->first_thread + last_lane(sweep->lanes); first += WARP_SIZE)
      race_screen_warp_barrier(own, first, WARP_SIZE);
  own->last_site = sweep->site;
}

static Screening admit_shared(ScreenWorker *own, TagVisit *visit, const Sweep *sweep) {
  if (own->screen->launch->is_lockstep) keep_in_step(own, sweep);
  Screening verdict = SCREEN_PASSED;
  visit->floor = own->shared_floor;
  visit->team_floor = own->shared_floor + SHARED_TICK;
  visit->slot_mask = SHARED_TICK - own->team_size;
  if (!own->has_warp_barriers) {
    visit->tick = visit->team_floor;
    visit->first_id = visit->tick + sweep->first_thread;
    return tags_visit(visit, sweep, sweep->lanes);
  }
  for (uint64_t left = sweep->lanes, lanes; left && verdict != SCREEN_DOUBTS; left &= ~lanes) {
    uint32_t thread = sweep->first_thread + first_lane(left);
    lanes = left & first_lanes(own->team_size - (thread & (own->team_size - 1)))
                       << first_lane(left);
    visit->tick = own->team_ticks[thread & -own->team_size];
    if (visit->tick < visit->team_floor) visit->tick = visit->team_floor;
    visit->first_id = visit->tick + sweep->first_thread;
    Screening own_verdict = tags_visit(visit, sweep, lanes);
    if (own_verdict > verdict) verdict = own_verdict;
  }
  return verdict;
}

Screening race_screen_admit(void *state, const Sweep *sweep) {
  ScreenWorker *own = state;
  RaceScreen *screen = own->screen;
  TagVisit visit;
  own->sweeps++;
  if (!start_visit(own, sweep->site, sweep->region, &visit)) return SCREEN_DOUBTS;
  if (sweep->region->kind == REGION_SHARED) return admit_shared(own, &visit, sweep);
  const Trail *plane = own->sites[sweep->site].plane;
  if (plane && plane_add(plane, sweep, visit.granule_bits)) screen->has_lost_bet = true;
  if (plane) return screen->has_lost_bet ? SCREEN_DOUBTS : SCREEN_PASSED;
  if (own->needs_tick) {
    if (own->tick + 2 * screen->tick_ids > ID_LIMIT || screen->has_missed) return SCREEN_DOUBTS;
    own->tick += screen->tick_ids;
    if (own->starts_block) own->block_floor = own->tick;
    own->needs_tick = own->starts_block = false;
  }
  visit.team_floor = own->block_floor;
  visit.slot_mask = screen->tick_ids - screen->members;
  visit.tick = own->tick;
  visit.has_other_workers = true;
  visit.first_id = own->tick + own->slot + sweep->first_thread;
  Screening verdict = tags_visit(&visit, sweep, sweep->lanes);
  if (verdict != SCREEN_PASSED && !screen->has_compared) screen->has_compared = true;
  return verdict;
}

ByteRange race_screen_known(void *state, uint32_t site, uint64_t offset) {
  (void)offset;
  const ScreenWorker *own = state;
  const SiteTags *known = &own->sites[site];
  PresumedUse use = USE_UNDECIDED;
  bool is_unheard = known->tags && known->tags->use != USE_WRITTEN &&
                    (own->blocks > 1 || own->sweeps > LONG_BLOCK_SWEEPS) &&
                    (atomic_compare_exchange_strong(&known->tags->use, &use, USE_READ_ONLY) ||
                     use == USE_READ_ONLY);
  return (ByteRange){0, is_unheard ? known->region->size : 0};
}

const Trail *race_screen_trail(void *state, uint32_t site) {
  const ScreenWorker *own = state;
  const SiteTags *known = &own->sites[site];
  bool fits = known->plane && known->tags->use == USE_WRITTEN &&
              own->screen->sites[site].bytes == 1U << known->tags->granule_bits;
  return fits ? known->plane : NULL;
}

void race_screen_block_barrier(void *state) {
  ScreenWorker *own = state;
  own->needs_tick = true;
  own->has_warp_barriers = false;
  if (own->shared_clock > ID_LIMIT / 2) {
    for (size_t i = 0; i < own->screen->launch->kernel->graph.shared.count; i++)
      if (own->shared[i].tags) memset(own->shared[i].tags, 0, own->shared[i].room_bytes);
    memset(own->team_ticks, 0, own->screen->members * sizeof(uint32_t));
    own->shared_clock = 0;
  }
  own->shared_floor = own->shared_clock + SHARED_TICK;
  own->shared_clock += 2 * SHARED_TICK;
}

void race_screen_begin_block(void *state) {
  ScreenWorker *own = state;
  own->starts_block = true;
  own->team_size = own->screen->facts->least_tile;
  own->blocks++;
  race_screen_block_barrier(state);
}

// It orders nothing for less than a team, or once the ticks are used up. That can only raise
// doubts.
void race_screen_warp_barrier(void *state, uint32_t first_thread, uint32_t threads) {
  ScreenWorker *own = state;
  if (threads < own->screen->facts->least_tile) own->screen->facts->least_tile = threads;
  if (threads < own->team_size || own->shared_clock + 2 * SHARED_TICK >= ID_LIMIT) return;
  own->shared_clock += SHARED_TICK;
  own->has_warp_barriers = true;
  for (uint32_t at = first_thread; at < first_thread + threads && at < own->screen->members;
       at += own->team_size)
    own->team_ticks[at] = own->shared_clock;
}
