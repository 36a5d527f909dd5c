// A launch from start to end: its workers, its observers, and what it leaves behind.
#include <assert.h>
#include <fenv.h>

#include "base/clock.h"
#include "base/map.h"
#include "gpu/engine/compile/run/pass.h"
#include "gpu/engine/schedule/block.h"
#include "gpu/engine/schedule/engine_state.h"
#include "gpu/engine/schedule/forecast.h"
#include "gpu/engine/schedule/tiers.h"
#include "gpu/engine/schedule/worker.h"
#include "gpu/memory/address.h"
#include "gpu/memory/marks.h"

enum {
  // Waking a thread takes about as long, so a shorter launch is better off alone.
  HELP_AFTER_NS = 20000,
  PROGRESS_AFTER_NS = 1000000000,
  PROGRESS_EVERY_NS = 200000000,
  MAX_WORKERS = 1024,
  // How long threads that may be waiting for the host can poll and store, before their launch steps
  // aside: at first, and each time that it is resumed.
  FIRST_PATIENCE_NS = 100000000,
  LATER_PATIENCE_NS = 500000,
  ALONE_NS = 100000, // a resumed launch has the other workers' help after so long
  // A longer absence is mostly the time that other work takes here, and would not take on a card.
  LONGEST_ABSENCE_NS = 10000000,
};

void grid_fail(Grid *grid, LaunchStatus status, SourceLoc where, Dim3 block, Dim3 thread) {
  pthread_mutex_lock(&grid->lock);
  if (grid->result.status == LAUNCH_DONE) {
    grid->result.status = status;
    grid->result.where = where;
    grid->result.block = block;
    grid->result.thread = thread;
  }
  grid->stops = true;
  pthread_mutex_unlock(&grid->lock);
}

const Insn *launch_fail(const Warp *w, uint32_t site, unsigned lane, LaunchStatus status) {
  const Block *block = w->block;
  grid_fail(block->grid, status, block->info->sites[site].where, block->coordinates,
            thread_of(w, lane));
  return NULL;
}

void launch_add_observer(Launch *launch, const Observer *observer) {
  assert(launch->observer_count < MAX_OBSERVERS);
  launch->observers[launch->observer_count++] = observer;
}

// Kernels compute in the default floating-point environment, whatever the program has set.
static void work(Grid *grid, unsigned index, Pause *pause) {
  fenv_t programs;
  index = (index + grid->first_worker) % grid->worker_count;
  fegetenv(&programs);
  fesetenv(FE_DFL_ENV);
  if (grid->compiled)
    pass_work(grid->compiled, &grid->workers[index], pause);
  else
    worker_run(&grid->workers[index], pause);
  fesetenv(&programs);
}

static void help(void *grid, unsigned index) { work(grid, index, NULL); }

// `block` is the one that this thread is running, or NULL.
static void show_progress(Grid *grid, const Block *block, uint64_t now) {
  if (!grid->launch->progress || now < grid->progress_due_ns) return;
  grid->progress_due_ns = now + PROGRESS_EVERY_NS;
  grid->progress =
      (Progress){.seconds = (double)(now - grid->started_ns) / 1e9, .workers = grid->worker_count};
  for (unsigned i = 0; i < grid->worker_count; i++)
    grid->progress.finished_blocks += grid->workers[i].finished_blocks;
  if (block) forecast_watch(block, grid->progress.seconds);
  grid->launch->progress(grid->launch, &grid->progress);
}

static void look_up(Grid *grid, const Block *block) {
  enum { PAUSES_PER_LOOK = 8 };
  if (grid->pauses++ % PAUSES_PER_LOOK && grid->pauses > PAUSES_PER_LOOK) return;
  uint64_t now = clock_real_ns();
  if (grid->queue.closes_at_ns && now > grid->queue.closes_at_ns) grid->queue.is_closed = true;
  if (!grid->has_help && grid->worker_count > 1 && now - grid->started_ns > HELP_AFTER_NS &&
      (queue_has_more(&grid->queue) || grid->resident_blocks > 1)) {
    grid->has_help = true;
    pool_offer(&grid->launch->engine->pool, help, grid, grid->worker_count);
  }
  show_progress(grid, block, now);
}

static bool has_parked_blocks(Grid *grid) {
  for (grid->first_worker = 0; grid->first_worker < grid->worker_count; grid->first_worker++)
    if (grid->workers[grid->first_worker].parked) return true;
  grid->first_worker = 0;
  return false;
}

// One that leaves blocks parked stops the launch for the time being.
static void run_pass(Grid *grid) {
  grid->has_help = false;
  grid->pauses = 0;
  look_up(grid, NULL);
  work(grid, 0, look_up);
  while (grid->has_help && !pool_wait(&grid->launch->engine->pool, PROGRESS_EVERY_NS / 1e9))
    show_progress(grid, NULL, clock_real_ns());
  if (atomic_exchange(&grid->steps_aside, false)) grid->stops = true;
}

static int by_thread_order(const void *left, const void *right) {
  const Print *a = left, *b = right;
  if (a->grid_phase != b->grid_phase) return a->grid_phase < b->grid_phase ? -1 : 1;
  if (a->block != b->block) return a->block < b->block ? -1 : 1;
  if (a->phase != b->phase) return a->phase < b->phase ? -1 : 1;
  if (a->warp != b->warp) return a->warp < b->warp ? -1 : 1;
  return (a->start > b->start) - (a->start < b->start);
}

// Of the orders in which a card may print, this one does not depend on the schedule. Threads that
// can wait for each other keep the order in which they did print.
static void order_prints(Grid *grid) {
  if (!grid->prints.count || kernel_info(grid->launch->kernel)->polls) return;
  qsort(grid->prints.items, grid->prints.count, sizeof(Print), by_thread_order);
  Text ordered = {0};
  VEC_FOR_EACH (print, &grid->prints) {
    if (print->length)
      text_append(&ordered, grid->result.printed.bytes + print->start, print->length);
  }
  text_free(&grid->result.printed);
  grid->result.printed = ordered;
}

static void hire_workers(Grid *grid) {
  const Launch *launch = grid->launch;
  uint64_t count = launch->threads ? launch->threads : launch->engine->cores;
  if (count > grid->block_count) count = grid->block_count;
  grid->worker_count = (unsigned)(count < MAX_WORKERS ? count : MAX_WORKERS);
  grid->workers = alloc_aligned(grid->worker_count * sizeof(Worker));
  for (unsigned i = 0; i < grid->worker_count; i++) {
    Worker *worker = &grid->workers[i];
    uint64_t stream[] = {launch->seed, i};
    *worker = (Worker){.grid = grid, .index = i, .jitter = FIRST_JITTER};
    worker->random = hash_bytes(0, stream, sizeof stream);
    worker->stores_left = 1 + worker_random(worker, FIRST_JITTER);
  }
}

static void extend_prefixes(Grid *grid) {
  for (unsigned i = 0; i < grid->worker_count; i++) {
    VEC_FOR_EACH (region, &grid->workers[i].touched) {
      marks_extend_prefix(*region);
      (*region)->prefix_is_stale = false;
    }
    VEC_FREE(&grid->workers[i].touched);
  }
}

static void bid_farewell(Block *block) {
  const Launch *launch = block->grid->launch;
  for (size_t i = 0; i < launch->observer_count; i++) {
    const Observer *observer = launch->observers[i];
    if (observer->can_wait || !(block->audience >> i & 1)) continue;
    if (observer->end_block) observer->end_block(block->observed[i]);
    block->run_watchers &= ~(1U << i);
  }
}

static void release_observers(Grid *grid) {
  static const Observer DEAF = {.can_wait = true};
  Launch *launch = grid->launch;
  workers_visit_parked(grid, bid_farewell);
  for (size_t i = 0; i < launch->observer_count; i++) {
    const Observer *observer = launch->observers[i];
    if (observer->can_wait) continue;
    if (observer->end_launch) observer->end_launch(observer->self, launch);
    launch->observers[i] = &DEAF;
  }
}

// Regions may come and go while it is aside.
static LaunchResult step_aside(Grid *grid, bool has_moved) {
  if (!grid->parked_at_ns) {
    release_observers(grid);
    grid->launch->engine->waiting_launches++;
  }
  workers_visit_parked(grid, block_forget_targets);
  extend_prefixes(grid);
  grid->parked_at_ns = clock_real_ns();
  grid->patience_ns = LATER_PATIENCE_NS;
  order_prints(grid);
  Text printed = grid->result.printed;
  grid->result.printed = (Text){0};
  grid->prints.count = 0;
  return (LaunchResult){LAUNCH_WAITS, .printed = printed, .rest = grid, .has_moved = has_moved};
}

static LaunchResult finish(Grid *grid) {
  const Launch *launch = grid->launch;
  Engine *engine = launch->engine;
  engine->waiting_launches -= grid->parked_at_ns != 0;
  if (atomic_exchange(&engine->activity, engine->waiting_launches ? ENGINE_RUNNING : ENGINE_IDLE) ==
          ENGINE_INTERRUPTED &&
      grid->result.status == LAUNCH_DONE) {
    grid->result.status = LAUNCH_INTERRUPTED; // just as it ended
    grid->result.where = kernel_info(launch->kernel)->where;
  }

  grid->result.work = grid->work;
  for (unsigned i = 0; i < grid->worker_count; i++) worker_drop_blocks(&grid->workers[i]);
  extend_prefixes(grid);
  free(grid->workers);
  for (size_t i = 0; i < launch->observer_count; i++)
    if (launch->observers[i]->end_launch)
      launch->observers[i]->end_launch(launch->observers[i]->self, launch);
  order_prints(grid);
  VEC_FREE(&grid->prints);
  VEC_FREE(&grid->queue.listed);
  free(grid->queue.has_run);
  VEC_FREE(&grid->counters);
  VEC_FREE(&grid->barrier.example);
  LaunchResult result = grid->result;
  free(engine->spare);
  engine->spare = grid;
  return result;
}

// Workers that are stuck at different times prove nothing, so one thread tries all the blocks. That
// is also the quickest way to serve a small request.
static ParkedState try_alone(Grid *grid, bool *has_moved) {
  enum { CONVINCING_ROUNDS = 2 };
  fenv_t programs;
  fegetenv(&programs);
  fesetenv(FE_DFL_ENV);
  uint64_t until = clock_real_ns() + ALONE_NS;
  ParkedState state = PARKED_STILL;
  for (unsigned still = 0; still < CONVINCING_ROUNDS && state != PARKED_FREED;) {
    state = workers_try_parked(grid);
    still = state == PARKED_STILL ? still + 1 : 0;
    *has_moved |= !still;
    if (!still && clock_real_ns() > until) break;
  }
  fesetenv(&programs);
  return state;
}

// After a pass, or a time aside.
static LaunchResult go_on(Grid *grid) {
  bool has_moved = false;
  while (grid->result.status == LAUNCH_DONE &&
         (has_parked_blocks(grid) || queue_length(&grid->queue))) {
    grid->stops = false;
    if (grid->launch->engine->activity == ENGINE_INTERRUPTED) {
      workers_fail_parked(grid, LAUNCH_INTERRUPTED);
      break;
    }
    if (grid->is_restless && has_parked_blocks(grid)) return step_aside(grid, true);
    if (try_alone(grid, &has_moved) == PARKED_STILL) return step_aside(grid, has_moved);
    has_parked_blocks(grid); // the launching thread takes a worker that has some
    run_pass(grid);
    queue_settle(&grid->queue);
  }
  return finish(grid);
}

LaunchResult launch_resume(Grid *grid) {
  uint64_t absence = clock_real_ns() - grid->parked_at_ns;
  grid->started_ns += absence;
  grid->progress_due_ns += absence;
  grid->aside_ns += absence < LONGEST_ABSENCE_NS ? absence : LONGEST_ABSENCE_NS;
  grid->is_restless = false;
  return go_on(grid);
}

LaunchResult launch_give_up(Grid *grid, bool is_deadlock) {
  if (is_deadlock) workers_fail_parked(grid, LAUNCH_DEADLOCKED);
  return finish(grid);
}

LaunchResult launch_run(Launch *launch) {
  uint32_t parameter_bytes = kernel_info(launch->kernel)->parameter_bytes;
  Grid *grid = launch->engine->spare ? launch->engine->spare : alloc_aligned(sizeof *grid);
  launch->engine->spare = NULL;
  *grid = (Grid){.launch = launch,
                 .constants = launch_constants(launch),
                 .block_count = dim3_volume(launch->grid),
                 .queue.end = dim3_volume(launch->grid),
                 .parameters = {.address = PARAMETER_WINDOW + PARAMETER_BASE,
                                .size = parameter_bytes,
                                .bytes = (uint8_t *)launch->parameters,
                                .written_prefix = parameter_bytes,
                                .kind = REGION_PARAMETERS},
                 .ordering = PTHREAD_MUTEX_INITIALIZER,
                 .mishaps = PTHREAD_MUTEX_INITIALIZER,
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .barrier.opened = PTHREAD_COND_INITIALIZER,
                 .patience_ns = FIRST_PATIENCE_NS,
                 .started_ns = clock_real_ns()};
  grid->progress_due_ns = grid->started_ns + PROGRESS_AFTER_NS;
  hire_workers(grid);
  for (size_t i = 0; i < launch->observer_count; i++)
    if (launch->observers[i]->begin_launch)
      launch->observers[i]->begin_launch(launch->observers[i]->self, launch, grid->worker_count);

  atomic_compare_exchange_strong(&launch->engine->activity, &(EngineActivity){ENGINE_IDLE},
                                 ENGINE_RUNNING);
  tiers_run(grid, run_pass);
  return go_on(grid);
}
