// Runs a launch's blocks as a series of passes: interpreted while the kernel is cold, then
// compiled, and at last interpreted again for whatever compiled code has left.
#pragma once
#include "gpu/engine/schedule/warp.h"

// Has the workers take from the grid's queue until it is empty or closed.
typedef void PassRunner(Grid *grid);

void tiers_run(Grid *grid, PassRunner *run_pass);
