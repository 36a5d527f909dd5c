// Guesses how long a block will still run, by watching its loops' counters approach their bounds.
#pragma once
#include "gpu/engine/schedule/warp.h"

// Looks at the block between two of its turns, `seconds` into the launch, and updates
// `grid->progress`.
void forecast_watch(const Block *block, double seconds);
