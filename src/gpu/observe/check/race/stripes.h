// A new stripe meets the older ones of its line. Races go to the log, and stripes that have nothing
// more to show are dropped.
#pragma once
#include "gpu/observe/check/race/rules.h"

// Returns the new lanes that are worth keeping.
LaneMask stripes_meet(Arrival *arrival, Line *line, const Stripe *stripe);
