#include "gpu/engine/schedule/grid_barrier.h"

#include <time.h>

#include "gpu/engine/schedule/block.h"

// Nobody wakes a worker for an interrupt or for a block that ends, so it looks up this often.
enum { SLEEP_NS = 20000000, NS_PER_SECOND = 1000000000 };

// Only the first caller has its say.
static void give_up(const Block *block, const Waiters *waiters, LaunchStatus status) {
  if (atomic_exchange(&block->grid->stops, true)) return;
  NOTIFY_MISHAP(block, deadlock, waiters->items, waiters->count);
  const Actor *actor = &waiters->items[0].actor;
  launch_fail(&block->warps[actor->warp], actor->site, first_lane(actor->lanes), status);
}

// Under the grid's lock, while no thread of the launch runs.
static void open_barrier(Grid *grid) {
  const Launch *launch = grid->launch;
  for (size_t i = 0; i < launch->observer_count; i++)
    if (launch->observers[i]->grid_barrier)
      launch->observers[i]->grid_barrier(launch->observers[i]->self);
  grid->busy_workers += grid->barrier.sleeping_workers;
  grid->barrier.sleeping_workers = 0;
  grid->barrier.arrived_blocks = 0;
  grid->barrier.phase++;
  pthread_cond_broadcast(&grid->barrier.opened);
}

void grid_barrier_arrive(Block *block) {
  Grid *grid = block->grid;
  GridBarrier *barrier = &grid->barrier;
  block->waits_for_grid = true;
  if (!grid->launch->is_cooperative) {
    Waiters waiters = {0};
    block_list_waiters(block, &waiters, ANY_WAIT);
    give_up(block, &waiters, LAUNCH_NOT_COOPERATIVE);
    VEC_FREE(&waiters);
    return;
  }
  pthread_mutex_lock(&grid->lock);
  if (!barrier->arrived_blocks++ || block->index < barrier->example.items[0].actor.block) {
    barrier->example.count = 0;
    block_list_waiters(block, &barrier->example, ANY_WAIT);
  }
  if (barrier->arrived_blocks == grid->block_count) open_barrier(grid);
  pthread_mutex_unlock(&grid->lock);
}

bool grid_barrier_holds(Block *block) {
  if (block->grid_phase == block->grid->barrier.phase) return true;
  block->grid_phase++;
  block->waits_for_grid = false;
  barrier_release(block, GRID_BARRIER);
  return false;
}

// Every block that has not arrived has ended.
static bool is_abandoned(const Grid *grid) {
  uint64_t blocks = grid->barrier.arrived_blocks;
  for (unsigned i = 0; i < grid->worker_count; i++) blocks += grid->workers[i].finished_blocks;
  return blocks == grid->block_count;
}

static struct timespec waking_time(void) {
  struct timespec time;
  clock_gettime(CLOCK_REALTIME, &time);
  time.tv_nsec += SLEEP_NS;
  time.tv_sec += time.tv_nsec / NS_PER_SECOND;
  time.tv_nsec %= NS_PER_SECOND;
  return time;
}

// A sleeping worker is not busy, so others that spin for good are still found to be deadlocked.
void grid_barrier_sleep(const Block *block) {
  Grid *grid = block->grid;
  GridBarrier *barrier = &grid->barrier;
  pthread_mutex_lock(&grid->lock);
  bool is_closed = barrier->phase == block->grid_phase;
  bool is_hopeless = is_closed && is_abandoned(grid);
  if (is_closed && !is_hopeless && !grid->steps_aside) {
    grid->busy_workers--;
    barrier->sleeping_workers++;
    struct timespec until = waking_time();
    pthread_cond_timedwait(&barrier->opened, &grid->lock, &until);
    if (barrier->phase == block->grid_phase) {
      grid->busy_workers++;
      barrier->sleeping_workers--;
    }
  }
  pthread_mutex_unlock(&grid->lock);
  if (is_hopeless) give_up(block, &barrier->example, LAUNCH_DEADLOCKED);
}
