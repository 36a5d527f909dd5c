// One core's share of a launch.
#pragma once
#include "gpu/engine/schedule/warp.h"

// `block` is one that the worker is in the middle of, or NULL.
typedef void Pause(Grid *grid, const Block *block);

// Runs blocks until none is left. `pause` is called between turns.
void worker_run(Worker *worker, Pause *pause);
