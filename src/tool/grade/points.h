// Points are counted in hundredths, and written with no more digits than they need.
#pragma once
#include <math.h>
#include <stdbool.h>

#include "base/arena.h"

static inline double points_round(double points) { return round(100 * points) / 100; }

static inline const char *points_text(Arena *arena, double points) {
  return arena_format(arena, "%.12g", points_round(points));
}

// Reads "7.5", "7,5" or "1,000.00".
bool points_parse(const char *text, size_t length, double *value);
// The same, or "80%" of `whole`. It may not be negative.
bool points_parse_share(const char *text, size_t length, double whole, double *value);
// Whether two cells hold the same points, however written, or else the same text.
bool points_cells_agree(const char *first, const char *second);
