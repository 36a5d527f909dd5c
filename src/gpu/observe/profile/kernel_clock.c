#include "gpu/observe/profile/kernel_clock.h"

#include "gpu/observe/profile/tally_state.h"

// A run's own cycles are added at its end, and how long a miss takes is not known yet.
uint64_t kernel_clock_idles(void *state, const Actor *actor, uint64_t cycles) {
  BlockState *block = state;
  const DeviceSpeed *speed = &block->worker->tallier->device->speed;
  WarpTime *path = &block->warps[actor->warp].path;
  path->cycles += (double)cycles;
  return (uint64_t)(path->cycles + block->planned[actor->site].run_cycles +
                    path->misses * (speed->l2_cycles - speed->l1_cycles));
}
