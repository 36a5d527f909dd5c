// A sweep's chart comes in as JSON, and goes out as a grid of series by x, or as an SVG plot.
#pragma once
#include "base/arena.h"
#include "base/text.h"
#include "channel/json.h"

typedef struct {
  const char *name;
  double *ys; // for each x; NaN where the series has no point
} Series;

// Its strings are the JSON's.
typedef struct {
  const char *title, *file, *x_label, *unit;
  double peak; // 0 if none applies
  double *xs;  // rising
  size_t x_count;
  Series *series;
  size_t series_count;
  double y_least, y_most;
} Chart;

// Three or four significant digits, and never an exponent.
const char *chart_number(Arena *arena, double value);
Chart chart_read(Arena *arena, const json_t *json);
void chart_render_svg(Text *out, const Chart *chart);
