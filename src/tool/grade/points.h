// Points are counted in hundredths, and written with no more digits than they need.
#pragma once
#include <math.h>

#include "base/arena.h"

static inline double points_round(double points) { return round(100 * points) / 100; }

static inline const char *points_text(Arena *arena, double points) {
  return arena_format(arena, "%.12g", points_round(points));
}
