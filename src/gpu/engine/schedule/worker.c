// A worker takes blocks in index order and runs one at a time. If that one keeps polling, it may
// be waiting for a block that a card would be running by now, so the worker takes that on as well.
// If all workers keep polling, they wait for something outside the launch, and park their blocks.
#include "gpu/engine/schedule/worker.h"

#include <sched.h>
#include <time.h>

#include "base/clock.h"
#include "gpu/engine/schedule/block.h"
#include "gpu/engine/schedule/culprit.h"
#include "gpu/engine/schedule/engine_state.h"
#include "gpu/engine/schedule/grid_barrier.h"

enum {
  POLLS_BEFORE_ADMITTING = 32,
  IDLE_ROUNDS_BEFORE_SLEEPING = 64,
  // A loop that stores nothing, but counts or searches, may still end by itself.
  IDLE_PATIENCE_NS = 2000000,
  SHORTEST_BACKOFF_NS = 10000, // a shorter one is over by the next turn
};

typedef struct Shift {
  Worker *worker;
  VEC(Block *) blocks; // the first `running` have threads; the rest are spare
  size_t running;
  Batch batch;
  unsigned polls, idle_rounds;
  uint64_t fingerprint;
  uint64_t polling_since_ns; // or 0. A block that begins or ends starts it afresh
} Shift;

static bool admit(Shift *shift) {
  Grid *grid = shift->worker->grid;
  uint64_t index;
  if (!queue_take(&grid->queue, grid->launch, grid->worker_count, &shift->batch, &index))
    return false;
  if (shift->running == shift->blocks.count) VEC_PUSH(&shift->blocks, block_create(shift->worker));
  block_start(shift->blocks.items[shift->running++], index);
  shift->polling_since_ns = 0;
  return true;
}

// Each worker's first block is counted from the start.
static bool admit_another(Shift *shift) {
  Grid *grid = shift->worker->grid;
  if (++grid->resident_blocks <= grid->launch->resident_blocks && admit(shift)) return true;
  grid->resident_blocks--;
  return false;
}

// A card would be running one more block by now, which may be what the others wait for.
static bool may_admit(const Grid *grid) {
  return queue_has_more(&grid->queue) && grid->resident_blocks < grid->launch->resident_blocks;
}

static void retire(Shift *shift, size_t place) {
  Block *block = shift->blocks.items[place];
  block_finish(block);
  shift->blocks.items[place] = shift->blocks.items[--shift->running];
  shift->blocks.items[shift->running] = block;
  if (shift->running) shift->worker->grid->resident_blocks--;
  worker_count_block(shift->worker);
  shift->polls = 0;
  shift->polling_since_ns = 0;
}

static void fail_at(const Block *block, const Waiters *waiters, LaunchStatus status) {
  const Waiter *chosen = &waiters->items[0];
  VEC_FOR_EACH (waiter, waiters) { // the lanes that run are the ones that hold the others up
    if (waiter->kind == WAIT_SPIN &&
        (chosen->kind != WAIT_SPIN || waiter->actor.site < chosen->actor.site))
      chosen = waiter;
  }
  launch_fail(&block->warps[chosen->actor.warp], chosen->actor.site,
              first_lane(chosen->actor.lanes), status);
}

static void end_in(const Block *block, LaunchStatus status) {
  Waiters waiters = {0};
  block_list_waiters(block, &waiters, ANY_WAIT);
  if (waiters.count)
    fail_at(block, &waiters, status);
  else
    launch_fail(block->warps, 0, 0, status);
  VEC_FREE(&waiters);
}

static void end_deadlocked_block(const Block *block) {
  Waiters waiters = {0};
  block_list_waiters(block, &waiters, ANY_WAIT);
  NOTIFY_MISHAP(block, deadlock, waiters.items, waiters.count);
  fail_at(block, &waiters, LAUNCH_DEADLOCKED);
  VEC_FREE(&waiters);
}

// The pass ends once every worker that still has blocks says that it is stuck.
static void declare_stuck(Shift *shift, bool is_stuck, bool is_restless) {
  Worker *worker = shift->worker;
  Grid *grid = worker->grid;
  if (!is_stuck && !worker->is_stuck) return;
  unsigned stuck = 0;
  pthread_mutex_lock(&grid->lock);
  worker->is_stuck = is_stuck;
  for (unsigned i = 0; i < grid->worker_count; i++) stuck += grid->workers[i].is_stuck;
  if (is_stuck && stuck == grid->busy_workers) {
    grid->steps_aside = true;
    grid->is_restless |= is_restless;
    pthread_cond_broadcast(&grid->barrier.opened);
  }
  pthread_mutex_unlock(&grid->lock);
}

static bool repeats_itself(Shift *shift) {
  uint64_t before = shift->fingerprint;
  shift->fingerprint = 0;
  for (size_t i = 0; i < shift->running; i++)
    shift->fingerprint += block_fingerprint(shift->blocks.items[i]);
  return shift->fingerprint == before;
}

// After a round in which a block polled. In an idle one, all did, and nothing was stored.
static void wait_for_others(Shift *shift, bool is_idle) {
  const Grid *grid = shift->worker->grid;
  shift->idle_rounds = is_idle ? shift->idle_rounds + 1 : 0;
  bool is_long_idle = shift->idle_rounds >= IDLE_ROUNDS_BEFORE_SLEEPING;
  if (is_long_idle && repeats_itself(shift)) {
    declare_stuck(shift, true, false);
    if (!grid->steps_aside) nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
    return;
  }
  if (is_idle && !is_long_idle && grid->worker_count > 1) sched_yield();
  if (!kernel_info(grid->launch->kernel)->may_wait || may_admit(grid)) {
    declare_stuck(shift, false, false);
    return;
  }
  uint64_t now = clock_real_ns();
  if (!shift->polling_since_ns) shift->polling_since_ns = now;
  uint64_t polled_ns = now - shift->polling_since_ns;
  declare_stuck(
      shift, polled_ns > grid->patience_ns || (is_long_idle && polled_ns > IDLE_PATIENCE_NS), true);
}

// Whether the launch has done more work than it may, counting the block's latest turn.
static bool is_over_limit(Block *block) {
  uint64_t limit = block->grid->launch->work_limit, work = block->work;
  block->work = 0;
  return limit && atomic_fetch_add(&block->grid->work, work) + work >= limit;
}

// All its blocks wait at the grid's barrier.
static void wait_for_grid(Shift *shift) {
  declare_stuck(shift, false, false);
  if (!admit_another(shift)) grid_barrier_sleep(shift->blocks.items[0]);
}

// A block whose threads only polled, and asked to sleep, is left alone for that long. So a count of
// sleeps is the timeout that it is on a card.
static Turn take_turn(Block *block, bool *is_idle) {
  if (block->wakes_at_ns && clock_real_ns() < block->wakes_at_ns) return TURN_YIELDED;
  uint32_t effects = block->info->polls ? block_effects(block) : 0;
  block->backoff_ns = block->wakes_at_ns = 0;
  Turn turn = block_take_turn(block);
  bool only_polled = turn == TURN_YIELDED && block->polled && block_effects(block) == effects;
  if (only_polled && block->backoff_ns >= SHORTEST_BACKOFF_NS)
    block->wakes_at_ns = clock_real_ns() + block->backoff_ns;
  *is_idle &= only_polled || turn == TURN_WAITS_FOR_GRID;
  return turn;
}

typedef struct {
  bool is_idle, has_polled, waits_for_grid;
} Round;

static Round take_turns(Shift *shift) {
  Round round = {.is_idle = true, .waits_for_grid = true};
  for (size_t i = 0; i < shift->running;) {
    Block *block = shift->blocks.items[i];
    Turn turn = take_turn(block, &round.is_idle);
    round.waits_for_grid &= turn == TURN_WAITS_FOR_GRID;
    round.has_polled |= block->polled;
    shift->polls += block->polled;
    if (turn == TURN_DEADLOCKED) end_deadlocked_block(block);
    if (is_over_limit(block))
      grid_fail(block->grid, LAUNCH_OUT_OF_WORK, block_find_culprit(block), block->coordinates,
                (Dim3){0});
    if (turn == TURN_FINISHED)
      retire(shift, i);
    else
      i++;
    if (block->grid->stops) break;
    if (turn == TURN_YIELDED && block->waits_for_grid) admit_another(shift);
  }
  return round;
}

static void run_round(Shift *shift) {
  Round round = take_turns(shift);
  if (shift->worker->grid->stops) return;
  if (round.waits_for_grid) {
    wait_for_grid(shift);
    return;
  }
  if (shift->polls >= POLLS_BEFORE_ADMITTING) {
    shift->polls = 0;
    round.is_idle &= !admit_another(shift);
  }
  if (round.has_polled) {
    wait_for_others(shift, round.is_idle);
  } else {
    shift->idle_rounds = 0;
    declare_stuck(shift, false, false);
  }
}

static void count_busy(Grid *grid, bool is_busy) {
  pthread_mutex_lock(&grid->lock);
  grid->busy_workers = is_busy ? grid->busy_workers + 1 : grid->busy_workers - 1;
  pthread_mutex_unlock(&grid->lock);
}

void worker_drop_blocks(Worker *worker) {
  Shift *shift = worker->parked;
  if (!shift) return;
  while (shift->running) retire(shift, 0);
  worker->grid->resident_blocks--;
  VEC_FOR_EACH (block, &shift->blocks) block_destroy(*block);
  VEC_FREE(&shift->blocks);
  free(shift);
  worker->parked = NULL;
}

void worker_run(Worker *worker, Pause *pause) {
  Grid *grid = worker->grid;
  if (!worker->parked) {
    worker->parked = alloc_zeroed(1, sizeof(Shift));
    worker->parked->worker = worker;
    grid->resident_blocks++;
  }
  Shift *shift = worker->parked;
  shift->idle_rounds = 0;
  shift->polling_since_ns = 0;
  count_busy(grid, true);
  while (!grid->stops && !grid->steps_aside && (shift->running || admit(shift))) {
    if (grid->launch->engine->activity == ENGINE_INTERRUPTED)
      end_in(shift->blocks.items[0], LAUNCH_INTERRUPTED);
    else
      run_round(shift);
    if (pause) pause(grid, shift->running ? shift->blocks.items[0] : NULL);
  }
  declare_stuck(shift, false, false);
  count_busy(grid, false);
  if (!shift->running) worker_drop_blocks(worker);
}

#define FOR_EACH_PARKED(worker, grid)                                                              \
  for (Worker * (worker) = (grid)->workers; (worker) < (grid)->workers + (grid)->worker_count;     \
       (worker)++)                                                                                 \
    if ((worker)->parked)

ParkedState workers_try_parked(Grid *grid) {
  bool is_freed = false, has_polled = false, has_stirred = false;
  FOR_EACH_PARKED(worker, grid) {
    Shift *shift = worker->parked;
    size_t before = shift->running;
    Round round = take_turns(shift);
    has_polled |= round.has_polled;
    is_freed |= shift->running != before || !(round.has_polled || round.waits_for_grid);
    has_stirred |= !round.is_idle || !repeats_itself(shift);
    if (!shift->running) worker_drop_blocks(worker);
    if (grid->stops) return PARKED_FREED;
  }
  is_freed |= may_admit(grid);
  // Threads that all wait at the grid's barrier are the passes' to judge.
  return is_freed || !has_polled ? PARKED_FREED : has_stirred ? PARKED_STIRRED : PARKED_STILL;
}

void workers_visit_parked(Grid *grid, void (*visit)(Block *block)) {
  FOR_EACH_PARKED(worker, grid)
  for (size_t i = 0; i < worker->parked->running; i++) visit(worker->parked->blocks.items[i]);
}

void workers_fail_parked(Grid *grid, LaunchStatus status) {
  Waiters all = {0};
  const Block *first = NULL;
  FOR_EACH_PARKED(worker, grid)
  for (size_t i = 0; i < worker->parked->running; i++) {
    const Block *block = worker->parked->blocks.items[i];
    if (block->waits_for_grid) continue;
    block_list_waiters(block, &all, ANY_WAIT);
    if (!first || block->index < first->index) first = block;
  }
  if (first && status == LAUNCH_DEADLOCKED) NOTIFY_MISHAP(first, deadlock, all.items, all.count);
  if (first) end_in(first, status);
  VEC_FREE(&all);
}
