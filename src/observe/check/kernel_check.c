// Wires the interpreter's events to the race detector and to the launch's Inspection.
#include "observe/check/kernel_check.h"

#include "observe/check/kernel/words.h"

// Launches come one at a time.
static Inspection inspection = {.lock = PTHREAD_MUTEX_INITIALIZER};
static History *history;
static uint32_t era; // what came in an earlier one races with nothing

typedef struct {
  RaceLog log;
  VEC(Detector *) spare;
} WorkerState;

static WorkerState *workers;
static unsigned worker_count;

bool actor_is_earlier(const Actor *a, const Actor *b) {
  if (a->block != b->block) return a->block < b->block;
  return a->warp != b->warp ? a->warp < b->warp : first_lane(a->lanes) < first_lane(b->lanes);
}

bool sighting_add(Sighting *sighting, const Actor *actor) {
  bool is_earliest = !sighting->count || actor_is_earlier(actor, &sighting->actor);
  if (is_earliest) sighting->actor = *actor;
  sighting->count += count_lanes(actor->lanes);
  return is_earliest;
}

static void begin_launch(void *self, const Launch *launch, unsigned count) {
  (void)self;
  inspection.launch = launch;
  inspection.kernel = kernel_info(launch->kernel);
  history = inspection.kernel->has_fine_ordering ? history_create() : NULL;
  era++;
  worker_count = count;
  workers = alloc_aligned(count * sizeof *workers);
}

static void *begin_block(void *self, unsigned worker, uint64_t block) {
  (void)self;
  WorkerState *own = &workers[worker];
  Detector *detector =
      own->spare.count ? own->spare.items[--own->spare.count] : alloc_aligned(sizeof *detector);
  detector->launch = inspection.launch;
  detector->sites = inspection.kernel->sites;
  detector->log = &own->log;
  detector->launch_era = era;
  race_forget_shared(detector);
  order_begin(&detector->order, history, (uint32_t)block,
              (uint32_t)(dim3_volume(inspection.launch->block) + WARP_SIZE - 1) / WARP_SIZE);
  return detector;
}

static void end_block(void *state) {
  Detector *detector = state;
  WorkerState *own = (WorkerState *)detector->log; // its first member
  VEC_PUSH(&own->spare, detector);
}

static void collect_races(void) {
  for (WorkerState *own = workers; own < workers + worker_count; own++) {
    VEC_FOR_EACH (race, &own->log.races) races_add(&inspection.races, race);
    VEC_FOR_EACH (detector, &own->spare) {
      order_free(&(*detector)->order);
      free(*detector);
    }
    free(own->log.hot_spots);
    VEC_FREE(&own->log.races);
    VEC_FREE(&own->spare);
  }
  free(workers);
}

static void warn_of_full_history(void) {
  Finding finding = start_finding(&inspection, "check-limit", 1);
  finding.severity = SEVERITY_WARNING;
  finding.message = "the launch passed millions of signals between threads, and its later "
                    "accesses were not checked for races";
  finding.help = "check the kernel on a smaller input";
  add_location(&finding, inspection.kernel->where, NULL);
  channel_finding(&finding);
}

// Causes come before the checks that must keep quiet about their consequences.
static void end_launch(void *self, const Launch *launch) {
  (void)self, (void)launch;
  collect_races();
  indices_report(&inspection);
  faults_report(&inspection);
  waits_report(&inspection);
  races_report(&inspection);
  uses_report(&inspection);
  prints_report(&inspection);
  if (history && history_is_full(history)) warn_of_full_history();
  if (history) history_destroy(history);
  inspection.faults.count = inspection.indices.count = inspection.uses.count = 0;
  inspection.masks.count = inspection.races.count = inspection.prints.count = 0;
  inspection.divergence.count = inspection.deadlock.count = 0;
  arena_free(&inspection.arena);
}

static bool wants_access(void *self, uint32_t site, const Region *region) {
  (void)self;
  return race_wants_access(inspection.launch, site_at(&inspection, site), region);
}

static void on_access(void *state, const Access *access) { race_on_access(state, access); }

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
  order_on_fence(order_of(state), actor, site_at(&inspection, actor->site)->scope);
}

#define LOCKED(state, call)                                                                        \
  ((void)(state), pthread_mutex_lock(&inspection.lock), call,                                      \
   pthread_mutex_unlock(&inspection.lock))

static void on_fault(void *state, const Fault *fault) {
  LOCKED(state, faults_add(&inspection, fault));
}

static void on_bad_index(void *state, const BadIndex *index) {
  LOCKED(state, indices_add(&inspection, index));
}

static void on_undefined_use(void *state, const Actor *actor, UseKind use, const Origin *origin) {
  LOCKED(state, uses_add(&inspection, actor, use, origin));
}

static void on_bad_conversion(void *state, const Actor *actor, const char *conversion) {
  LOCKED(state, prints_add(&inspection, actor, conversion));
}

static void on_outside_mask(void *state, const Actor *actor, LaneMask mask) {
  LOCKED(state, masks_add(&inspection, actor, mask));
}

static void on_divergent_barrier(void *state, const Waiter *waiters, size_t count) {
  LOCKED(state, waits_add(&inspection.divergence, waiters, count));
}

static void on_deadlock(void *self, const Waiter *waiters, size_t count) {
  LOCKED(self, waits_add(&inspection.deadlock, waiters, count));
}

void kernel_check_attach(Launch *launch, const void *launched_by) {
  static const Observer observer = {.begin_launch = begin_launch,
                                    .end_launch = end_launch,
                                    .begin_block = begin_block,
                                    .end_block = end_block,
                                    .wants_access = wants_access,
                                    .access = on_access,
                                    .grid_barrier = on_grid_barrier,
                                    .block_barrier = on_block_barrier,
                                    .partial_barrier = on_partial_barrier,
                                    .warp_barrier = on_warp_barrier,
                                    .fence = on_fence,
                                    .fault = on_fault,
                                    .bad_index = on_bad_index,
                                    .undefined_use = on_undefined_use,
                                    .bad_conversion = on_bad_conversion,
                                    .outside_mask = on_outside_mask,
                                    .divergent_barrier = on_divergent_barrier,
                                    .deadlock = on_deadlock};
  inspection.launched_by = launched_by;
  launch->observers[launch->observer_count++] = &observer;
}
