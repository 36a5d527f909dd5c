// One core's share of a launch.
#pragma once
#include "gpu/engine/schedule/warp.h"

// `block` is one that the worker is in the middle of, or NULL.
typedef void Pause(Grid *grid, const Block *block);

// Runs blocks until none is left, or until all workers are stuck and park theirs. `pause` is called
// between turns.
void worker_run(Worker *worker, Pause *pause);

// The rest are for the launching thread, between passes.

// Gives each parked block a turn.
typedef enum {
  PARKED_STILL,   // they only repeated themselves
  PARKED_STIRRED, // they wait still, but did more than that
  PARKED_FREED,   // a pass has work to do
} ParkedState;
ParkedState workers_try_parked(Grid *grid);
void workers_visit_parked(Grid *grid, void (*visit)(Block *block));
// Says where the parked threads stand, as the launch's failure.
void workers_fail_parked(Grid *grid, LaunchStatus status);
void worker_drop_blocks(Worker *worker);
