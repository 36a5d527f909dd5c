// One core's share of a launch.
#pragma once
#include "exec/run/warp.h"

// Runs blocks until none is left. `pause` is called between turns.
void worker_run(Worker *worker, void (*pause)(Grid *grid));
