// Feeds the race detector with a launch's accesses and with what orders them.
#include "gpu/observe/check/kernel/races.h"
#include "gpu/observe/check/kernel/words.h"
#include "gpu/observe/check/race/shadow.h"

static Shadows shadows;
static History *history;
static uint32_t era; // what came in an earlier one races with nothing

typedef struct {
  RaceLog log;
  VEC(Detector *) spare;
} WorkerState;

static WorkerState *workers;
static unsigned worker_count;

static void begin_launch(void *self, const Launch *launch, unsigned count) {
  (void)self;
  if (!shadows.memory) {
    shadows = (Shadows){launch->memory, shadow_table(), false};
    side_table_attach(&shadows.by_region, launch->memory);
  }
  races_forget();
  history = kernel_info(launch->kernel)->has_fine_ordering ? history_create() : NULL;
  era++;
  worker_count = count;
  workers = alloc_aligned(count * sizeof *workers);
}

static Detector *new_detector(void) {
  Detector *detector = alloc_aligned(sizeof *detector);
  detector->shadows = &shadows;
  detector->shared_shadows = shadow_table();
  return detector;
}

static void *begin_block(void *self, unsigned worker, uint64_t block) {
  const Inspection *inspection = self;
  WorkerState *own = &workers[worker];
  Detector *detector = own->spare.count ? own->spare.items[--own->spare.count] : new_detector();
  detector->launch = inspection->launch;
  detector->sites = inspection->kernel->sites;
  detector->log = &own->log;
  detector->launch_era = era;
  detector->last_signalled = NULL;
  race_forget_shared(detector);
  order_begin(&detector->order, history, (uint32_t)block,
              (uint32_t)(dim3_volume(inspection->launch->block) + WARP_SIZE - 1) / WARP_SIZE);
  return detector;
}

static void end_block(void *state) {
  Detector *detector = state;
  WorkerState *own = (WorkerState *)detector->log; // its first member
  VEC_PUSH(&own->spare, detector);
}

static void collect_races(void) {
  for (WorkerState *own = workers; own < workers + worker_count; own++) {
    VEC_FOR_EACH (race, &own->log.races) races_note(race);
    VEC_FOR_EACH (detector, &own->spare) {
      order_free(&(*detector)->order);
      side_table_clear(&(*detector)->shared_shadows);
      free(*detector);
    }
    free(own->log.hot_spots);
    VEC_FREE(&own->log.races);
    VEC_FREE(&own->spare);
  }
  free(workers);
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
  collect_races();
  races_report(self);
  if (history && history_is_full(history))
    warn_of_limit(self, "the launch passed millions of signals between threads, and its later "
                        "accesses were not checked for races");
  if (atomic_exchange(&shadows.lacks_room, false)) {
    side_tables_drop(shadows.memory);
    warn_of_limit(self, "this computer's memory ran short, and the launch's later accesses were "
                        "not checked for races");
  }
  if (history) history_destroy(history);
}

static bool wants_access(void *self, uint32_t site, const Region *region) {
  const Inspection *inspection = self;
  return race_wants_access(inspection->launch, site_at(inspection, site), region);
}

static void on_access(void *state, const Access *access) {
  if (!atomic_load_explicit(&shadows.lacks_room, memory_order_relaxed))
    race_on_access(state, access);
}

static BlockOrder *order_of(void *state) { return &((Detector *)state)->order; }

static void on_grid_barrier(void *self) {
  (void)self;
  era++;
}

static void on_block_barrier(void *state) {
  ((Detector *)state)->launch_era = era;
  race_forget_shared(state);
  order_on_barrier(order_of(state));
}

static void on_partial_barrier(void *state, const LaneMask *arrived, const LaneMask *waited) {
  order_on_partial_barrier(order_of(state), arrived, waited);
}

static void on_warp_barrier(void *state, uint32_t warp, LaneMask lanes) {
  order_on_warp_barrier(order_of(state), warp, lanes);
}

static void on_fence(void *state, const Actor *actor) {
  Detector *detector = state;
  order_on_fence(&detector->order, actor, detector->sites[actor->site].scope);
}

const Observer race_check = {.self = &current_inspection,
                             .begin_launch = begin_launch,
                             .end_launch = end_launch,
                             .begin_block = begin_block,
                             .end_block = end_block,
                             .wants_access = wants_access,
                             .access = on_access,
                             .grid_barrier = on_grid_barrier,
                             .block_barrier = on_block_barrier,
                             .partial_barrier = on_partial_barrier,
                             .warp_barrier = on_warp_barrier,
                             .fence = on_fence};
