// Feeds the race detector with a launch's accesses and with what orders them.
#include "gpu/observe/check/kernel/races.h"
#include "gpu/observe/check/kernel/words.h"
#include "gpu/observe/check/race/precedent.h"
#include "gpu/observe/check/race/screen.h"
#include "gpu/observe/check/race/shadow.h"

typedef struct {
  RaceLog log;
  VEC(Detector *) spare;
  RaceWatch *watch;
  RaceScreen *screen; // NULL if no block will be compiled
  unsigned index;
} RaceWorker;

struct RaceWatch {
  Shadows shadows;
  RaceScreen *screen;
  Precedents precedents;
  Map facts;    // RaceFacts, by the address of a KernelInfo
  uint32_t era; // what came in an earlier one races with nothing
  // Of the launch:
  bool is_screened, has_precedent;
  Ownership ownership;
  _Atomic bool first_block_races; // in shared memory
  History *history;
  _Atomic bool grid_waits; // its next barrier is the second half of a split one
  RaceWorker *workers;
  unsigned worker_count;
};

RaceWatch *race_watch_create(AddressSpace *memory) {
  RaceWatch *watch = alloc_zeroed(1, sizeof *watch);
  watch->shadows = (Shadows){memory, shadow_table(), false};
  side_table_attach(&watch->shadows.by_region, memory);
  watch->screen = race_screen_create(memory);
  return watch;
}

void race_watch_destroy(RaceWatch *watch) {
  side_table_detach(&watch->shadows.by_region, watch->shadows.memory);
  race_screen_destroy(watch->screen);
  precedents_free(&watch->precedents);
  map_free(&watch->facts);
  free(watch);
}

const RaceFacts *race_watch_facts(const RaceWatch *watch) { return watch->ownership.facts; }

bool race_watch_skipped_blocks(const RaceWatch *watch) { return watch->first_block_races; }

static RaceWatch *watch_of(void *inspection) { return ((Inspection *)inspection)->race_watch; }

static void begin_launch(void *self, const Launch *launch, unsigned workers) {
  RaceWatch *watch = watch_of(self);
  uintptr_t key = (uintptr_t)kernel_info(launch->kernel);
  const RaceFacts **facts = (const RaceFacts **)map_slot(&watch->facts, &key, sizeof key);
  if (!*facts) *facts = race_facts_find(&watch->facts.keys, launch->kernel);
  watch->ownership = ownership_begin(launch, *facts);
  bool needs_history = kernel_info(launch->kernel)->has_fine_ordering &&
                       !(*facts)->is_librarys_own &&
                       ((*facts)->splits_barrier || ownership_allows_any_race(&watch->ownership));
  watch->history = needs_history ? history_create() : NULL;
  watch->era++;
  watch->grid_waits = false;
  watch->first_block_races = false;
  watch->worker_count = workers;
  watch->workers = alloc_aligned(workers * sizeof(RaceWorker));
  race_screen_begin_launch(watch->screen, launch, *facts, workers);
  watch->is_screened = launch_may_be_compiled(launch);
  watch->has_precedent = watch->is_screened && precedents_cover(&watch->precedents, launch);
  RaceScreen *screen = watch->is_screened ? watch->screen : NULL;
  for (unsigned i = 0; i < workers; i++)
    watch->workers[i] = (RaceWorker){.watch = watch, .screen = screen, .index = i};
}

static Detector *new_detector(const Inspection *inspection, RaceLog *log) {
  Detector *detector = alloc_aligned(sizeof *detector);
  detector->ownership = &inspection->race_watch->ownership;
  detector->sites = inspection->kernel->sites;
  detector->log = log;
  detector->order.facts = detector->ownership->facts;
  detector->shadows = &inspection->race_watch->shadows;
  detector->shared_shadows = shadow_table();
  detector->current_era = &inspection->race_watch->era;
  return detector;
}

static void *begin_block(void *self, unsigned worker, uint64_t block) {
  const Inspection *inspection = self;
  RaceWatch *watch = inspection->race_watch;
  RaceWorker *own = &watch->workers[worker];
  Detector *detector =
      own->spare.count ? own->spare.items[--own->spare.count] : new_detector(inspection, &own->log);
  detector->launch_era = watch->era;
  if (watch->history) memset(detector->signalled, 0, sizeof detector->signalled);
  detector->is_lockstep = inspection->launch->is_lockstep;
  memset(detector->last_sites, 0, sizeof detector->last_sites);
  detector->skips_shared = watch->first_block_races;
  race_forget_shared(detector);
  order_begin(&detector->order, watch->history, (uint32_t)block,
              warps_in(inspection->launch->block));
  return detector;
}

// A race in the first block's shared memory is likely to be in every block's, and thousands more
// would take long and tell nothing new. So in a large launch the others are left out.
static void end_block(void *state) {
  enum { FEWEST_BLOCKS = 256 };
  Detector *detector = state;
  RaceWorker *own = (RaceWorker *)detector->log; // its first member
  VEC_PUSH(&own->spare, detector);
  if (detector->order.block || dim3_volume(detector->ownership->launch->grid) < FEWEST_BLOCKS)
    return;
  VEC_FOR_EACH (race, &own->log.found.races)
    if (race->region.kind == REGION_SHARED && !race->ends->moment.block &&
        !(detector->is_lockstep && race->distance == BETWEEN_LANES))
      own->watch->first_block_races = true;
}

static Races collect_races(RaceWatch *watch) {
  RaceList all = {0};
  for (RaceWorker *own = watch->workers; own < watch->workers + watch->worker_count; own++) {
    VEC_FOR_EACH (race, &own->log.found.races)
      if (!watch->first_block_races || race->region.kind != REGION_SHARED ||
          !race->ends->moment.block)
        races_add(&all, race);
    VEC_FOR_EACH (detector, &own->spare) {
      order_free(&(*detector)->order);
      side_table_clear(&(*detector)->shared_shadows);
      free(*detector);
    }
    race_log_free(&own->log);
    VEC_FREE(&own->spare);
  }
  free(watch->workers);
  map_free(&all.numbers);
  return all.races;
}

static void warn_of_limit(const Inspection *inspection, const char *message) {
  Finding finding = start_finding(inspection, FINDING_CHECK_LIMIT, 1);
  finding.message = message;
  finding.help = "check the kernel on a smaller input";
  add_location(&finding, inspection->kernel->where, NULL);
  channel_finding(&finding);
}

static void end_launch(void *self, const Launch *launch) {
  (void)launch;
  Inspection *inspection = self;
  RaceWatch *watch = inspection->race_watch;
  History *history = watch->history;
  inspection->seen.races = collect_races(watch);
  if (race_screen_end_launch(watch->screen) && watch->is_screened &&
      !inspection->seen.races.count && !inspection->seen.faults.count && !watch->shadows.lacks_room)
    precedents_add(&watch->precedents);
  races_report(self);
  if (history && history_is_full(history))
    warn_of_limit(self, "the launch passed millions of signals between threads, and its later "
                        "accesses were not checked for races");
  if (atomic_exchange(&watch->shadows.lacks_room, false)) {
    side_tables_drop(watch->shadows.memory);
    warn_of_limit(self, "this computer's memory ran short, and the launch's later accesses were "
                        "not checked for races");
  }
  if (history) history_destroy(history);
  ownership_end(&watch->ownership);
}

// Signals order other accesses only if the kernel has fences or the like.
static bool wants_order(void *self, uint32_t site) {
  return watch_of(self)->history && site_is_signal(site_at(self, site));
}

static bool wants_access(void *self, uint32_t site, const Region *region) {
  if (race_watch_facts(watch_of(self))->is_librarys_own) return false;
  if (watch_of(self)->has_precedent && region->kind != REGION_SHARED) return false;
  if (wants_order(self, site)) return true;
  if (watch_of(self)->first_block_races && region->kind == REGION_SHARED) return false;
  return race_is_possible(&watch_of(self)->ownership, site, region);
}

static void on_access(void *state, const Access *access) {
  const RaceWorker *own = (const RaceWorker *)((Detector *)state)->log;
  if (own->screen && access->region->kind < REGION_SHARED)
    race_screen_note(own->screen, own->index, access);
  if (!atomic_load_explicit(&((Detector *)state)->shadows->lacks_room, memory_order_relaxed))
    race_on_access(state, access);
}

static BlockOrder *order_of(void *state) { return &((Detector *)state)->order; }

static void on_grid_barrier(void *self) {
  RaceWatch *watch = watch_of(self);
  if (!atomic_exchange(&watch->grid_waits, false)) watch->era++;
}

static void on_block_barrier(void *state) {
  Detector *detector = state;
  detector->launch_era = *detector->current_era;
  if (!detector->order.is_waiting) race_forget_shared(state);
  order_on_barrier(order_of(state));
}

static void on_partial_barrier(void *state, const LaneMask *arrived, const LaneMask *waited) {
  if (order_of(state)->history) order_on_partial_barrier(order_of(state), arrived, waited);
}

static void on_warp_barrier(void *state, uint32_t warp, LaneMask lanes) {
  order_on_warp_barrier(order_of(state), warp, lanes);
}

static void on_fence(void *state, const Actor *actor) {
  Detector *detector = state;
  const Site *site = &detector->sites[actor->site];
  if (!detector->order.history) return;
  if (!site_splits_barrier(site)) return order_on_fence(&detector->order, actor, site->scope);
  if (site->order == ORDER_RELEASE) return order_on_arrival(&detector->order, actor);
  order_on_wait(&detector->order, site->scope);
  if (site->scope == SCOPE_DEVICE) ((RaceWorker *)detector->log)->watch->grid_waits = true;
}

static void *open_screen(void *self, unsigned worker) {
  return race_screen_open(watch_of(self)->screen, worker);
}

static bool settle_screen(void *self) { return race_screen_settle(watch_of(self)->screen); }

static bool ignores_shared(void *self) { return watch_of(self)->first_block_races; }

static const Screen SCREEN = {.open = open_screen,
                              .admit = race_screen_admit,
                              .known = race_screen_known,
                              .trail = race_screen_trail,
                              .begin_block = race_screen_begin_block,
                              .block_barrier = race_screen_block_barrier,
                              .warp_barrier = race_screen_warp_barrier,
                              .settle = settle_screen,
                              .ignores_shared = ignores_shared,
                              .spans_blocks = true};

const Observer race_check = {.begin_launch = begin_launch,
                             .end_launch = end_launch,
                             .begin_block = begin_block,
                             .end_block = end_block,
                             .wants_access = wants_access,
                             .wants_order = wants_order,
                             .access = on_access,
                             .screen = &SCREEN,
                             .grid_barrier = on_grid_barrier,
                             .block_barrier = on_block_barrier,
                             .partial_barrier = on_partial_barrier,
                             .warp_barrier = on_warp_barrier,
                             .fence = on_fence};
