// The barrier of a whole grid, in a cooperative launch. Blocks arrive one by one, and each goes on
// when its worker next looks at it.
#pragma once
#include "gpu/engine/schedule/warp.h"

// All the live threads of the block have reached the barrier.
void grid_barrier_arrive(Block *block);
// Whether the block must go on waiting. If it need not, its threads are released.
bool grid_barrier_holds(Block *block);
// For a worker whose blocks all wait, as this one does. Returns when they can go on, or sooner.
void grid_barrier_sleep(const Block *block);
