// A worker takes blocks in index order and runs one at a time. If that one keeps polling, it may
// be waiting for a block that a card would be running by now, so the worker takes that on as well.
#include "gpu/engine/schedule/worker.h"

#include <sched.h>
#include <time.h>

#include "base/clock.h"
#include "gpu/engine/schedule/block.h"
#include "gpu/engine/schedule/engine_state.h"
#include "gpu/engine/schedule/grid_barrier.h"

enum {
  POLLS_BEFORE_ADMITTING = 32,
  IDLE_ROUNDS_BEFORE_SLEEPING = 256,
  // A host thread could still end the wait, through mapped memory, so a deadlock takes this long.
  DEADLOCK_SECONDS = 4,
};

typedef struct {
  Worker *worker;
  VEC(Block *) blocks; // the first `running` have threads; the rest are spare
  size_t running;
  Batch batch;
  unsigned polls, idle_rounds;
  uint64_t fingerprint, unchanged_since_ns;
} Shift;

static bool admit(Shift *shift) {
  Grid *grid = shift->worker->grid;
  uint64_t index;
  if (!queue_take(&grid->queue, grid->launch, grid->worker_count, &shift->batch, &index))
    return false;
  if (shift->running == shift->blocks.count) VEC_PUSH(&shift->blocks, block_create(shift->worker));
  block_start(shift->blocks.items[shift->running++], index);
  return true;
}

// Each worker's first block is counted from the start.
static bool admit_another(Shift *shift) {
  Grid *grid = shift->worker->grid;
  if (++grid->resident_blocks <= grid->launch->resident_blocks && admit(shift)) return true;
  grid->resident_blocks--;
  return false;
}

static void retire(Shift *shift, size_t place) {
  Block *block = shift->blocks.items[place];
  block_finish(block);
  shift->blocks.items[place] = shift->blocks.items[--shift->running];
  shift->blocks.items[shift->running] = block;
  if (shift->running) shift->worker->grid->resident_blocks--;
  worker_count_block(shift->worker);
  shift->polls = 0;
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

// The launch is deadlocked once every worker that still has blocks says that it is stuck.
static void declare_stuck(Shift *shift, bool is_stuck) {
  Worker *worker = shift->worker;
  Grid *grid = worker->grid;
  if (!is_stuck && !worker->is_stuck) return;
  Waiters all = {0};
  unsigned stuck = 0;
  pthread_mutex_lock(&grid->lock);
  worker->is_stuck = is_stuck;
  worker->spinners.count = 0;
  for (size_t i = 0; is_stuck && i < shift->running; i++)
    block_list_waiters(shift->blocks.items[i], &worker->spinners, ANY_WAIT);
  for (unsigned i = 0; i < grid->worker_count; i++) {
    stuck += grid->workers[i].is_stuck;
    VEC_FOR_EACH (waiter, &grid->workers[i].spinners) VEC_PUSH(&all, *waiter);
  }
  bool is_deadlock =
      is_stuck && stuck == grid->busy_workers && !atomic_exchange(&grid->stops, true);
  pthread_mutex_unlock(&grid->lock);
  if (is_deadlock) {
    NOTIFY_MISHAP(shift->blocks.items[0], deadlock, all.items, all.count);
    end_in(shift->blocks.items[0], LAUNCH_DEADLOCKED);
  }
  VEC_FREE(&all);
}

// After a round in which every block polled and nothing was stored.
static void wait_for_others(Shift *shift) {
  if (++shift->idle_rounds < IDLE_ROUNDS_BEFORE_SLEEPING) {
    sched_yield();
    return;
  }
  uint64_t fingerprint = 0, now = clock_real_ns();
  for (size_t i = 0; i < shift->running; i++)
    fingerprint += block_fingerprint(shift->blocks.items[i]);
  if (fingerprint != shift->fingerprint) {
    shift->fingerprint = fingerprint;
    shift->unchanged_since_ns = now;
    declare_stuck(shift, false);
    return;
  }
  nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
  if (shift->worker->grid->launch->checked &&
      now - shift->unchanged_since_ns > DEADLOCK_SECONDS * UINT64_C(1000000000))
    declare_stuck(shift, true);
}

// Whether the launch has done more work than it may, counting the block's latest turn.
static bool is_over_limit(Block *block) {
  uint64_t limit = block->grid->launch->work_limit, work = block->work;
  block->work = 0;
  return limit && atomic_fetch_add(&block->grid->work, work) + work >= limit;
}

// All its blocks wait at the grid's barrier.
static void wait_for_grid(Shift *shift) {
  declare_stuck(shift, false);
  if (!admit_another(shift)) grid_barrier_sleep(shift->blocks.items[0]);
}

static void run_round(Shift *shift) {
  bool is_idle = true, waits_for_grid = true;
  for (size_t i = 0; i < shift->running;) {
    Block *block = shift->blocks.items[i];
    uint32_t effects = block->info->polls ? block_effects(block) : 0;
    Turn turn = block_take_turn(block);
    waits_for_grid &= turn == TURN_WAITS_FOR_GRID;
    is_idle &= turn == TURN_WAITS_FOR_GRID ||
               (turn == TURN_YIELDED && block->polled && block_effects(block) == effects);
    shift->polls += block->polled;
    if (turn == TURN_DEADLOCKED) end_deadlocked_block(block);
    if (is_over_limit(block)) end_in(block, LAUNCH_OUT_OF_WORK);
    if (turn == TURN_FINISHED)
      retire(shift, i);
    else
      i++;
    if (block->grid->stops) return;
    if (turn == TURN_YIELDED && block->waits_for_grid) admit_another(shift);
  }
  if (waits_for_grid) {
    wait_for_grid(shift);
    return;
  }
  if (shift->polls >= POLLS_BEFORE_ADMITTING) {
    shift->polls = 0;
    is_idle &= !admit_another(shift);
  }
  if (is_idle) {
    wait_for_others(shift);
  } else {
    shift->idle_rounds = 0;
    shift->fingerprint = 0;
    declare_stuck(shift, false);
  }
}

static void count_busy(Grid *grid, bool is_busy) {
  pthread_mutex_lock(&grid->lock);
  if (is_busy) {
    grid->busy_workers++;
    grid->resident_blocks++;
  } else {
    grid->busy_workers--;
    grid->resident_blocks--;
  }
  pthread_mutex_unlock(&grid->lock);
}

void worker_run(Worker *worker, Pause *pause) {
  Grid *grid = worker->grid;
  Shift shift = {.worker = worker};
  count_busy(grid, true);
  while (!grid->stops && (shift.running || admit(&shift))) {
    if (grid->launch->engine->activity == ENGINE_INTERRUPTED)
      end_in(shift.blocks.items[0], LAUNCH_INTERRUPTED);
    else
      run_round(&shift);
    if (pause) pause(grid, shift.running ? shift.blocks.items[0] : NULL);
  }
  while (shift.running) retire(&shift, 0);
  declare_stuck(&shift, false);
  count_busy(grid, false);
  VEC_FOR_EACH (block, &shift.blocks) block_destroy(*block);
  VEC_FREE(&shift.blocks);
}
