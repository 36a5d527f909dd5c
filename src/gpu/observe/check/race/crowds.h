// In a kernel with fences, a later access may follow some of those who shared a byte and not
// others, so all must be kept. A *crowd* holds the warps that made one access of one shape. It
// takes another in constant time, and is gone through only by an access that conflicts with it.
#pragma once
#include "gpu/observe/check/race/rules.h"

// Looks for the stripe's races with the line's crowds, of which it has some.
void crowds_meet(const Arrival *arrival, Line *line, const Stripe *stripe);
void crowds_add(const Arrival *arrival, Line *line, const Stripe *stripe);
void crowds_release(Line *line);
