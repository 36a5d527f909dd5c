// What a kernel's own clocks show: the time that the tallies have given its warp so far.
#pragma once
#include "gpu/engine/events.h"

// An Observer's `idles`, for the one from tally_observer.
uint64_t kernel_clock_idles(void *state, const Actor *actor, uint64_t cycles);
