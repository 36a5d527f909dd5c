// A new stripe meets the older ones of its line. Races go to the log, and stripes that have nothing
// more to show are dropped.
#pragma once
#include "gpu/observe/check/race/rules.h"

// Returns the new lanes that the line's list should keep.
LaneMask stripes_meet(Arrival *arrival, Line *line, const Stripe *stripe);

// The parts of that, for an `old` stripe that is in no list.
void stripes_find_races(const Arrival *arrival, const Stripe *stripe, const Stripe *old);
// The lanes of `stripe` that touch bytes of `old`, less those that plainly store what it did.
LaneMask stripes_conflicting_lanes(const Stripe *stripe, const Stripe *old);
// The lanes of `old` that start where a lane of `stripe` does, and come before it.
LaneMask stripes_preceding_lanes(const Arrival *arrival, const Stripe *stripe, const Stripe *old);
