#include "tool/course/chart.h"

#include <math.h>
#include <string.h>

#include "tool/page/html.h"

const char *chart_number(Arena *arena, double value) {
  int decimals = value >= 100 || value <= 0 ? 0 : 2 - (int)floor(log10(value));
  return arena_format(arena, "%.*f", decimals < 9 ? decimals : 9, value);
}

static const json_t *points_of(const json_t *series) { return json_object_get(series, "points"); }

static size_t x_position(const Chart *chart, double x) {
  size_t at = 0;
  while (at < chart->x_count && chart->xs[at] < x) at++;
  return at;
}

static void read_xs(Arena *arena, Chart *chart, const json_t *all) {
  size_t most = 0, s = 0, p = 0;
  const json_t *series = NULL, *point = NULL;
  json_array_foreach(all, s, series) most += json_array_size(points_of(series));
  chart->xs = ARENA_NEW(arena, double, most + 1);
  json_array_foreach(all, s, series) {
    json_array_foreach(points_of(series), p, point) {
      double x = json_number_at(point, "x");
      size_t at = x_position(chart, x);
      if (at < chart->x_count && chart->xs[at] == x) continue;
      memmove(chart->xs + at + 1, chart->xs + at, (chart->x_count++ - at) * sizeof x);
      chart->xs[at] = x;
    }
  }
}

Chart chart_read(Arena *arena, const json_t *json) {
  const json_t *all = json_object_get(json, "series"), *point = NULL;
  Chart chart = {.title = json_string_at(json, "title"),
                 .file = json_string_at(json, "file"),
                 .x_label = json_string_at(json, "x_label"),
                 .unit = json_string_at(json, "unit"),
                 .peak = json_number_at(json, "peak"),
                 .series = ARENA_NEW(arena, Series, json_array_size(all) + 1),
                 .series_count = json_array_size(all),
                 .y_least = INFINITY};
  read_xs(arena, &chart, all);
  for (size_t s = 0, p = 0; s < chart.series_count; s++) {
    const json_t *series = json_array_get(all, s);
    double *ys = ARENA_NEW(arena, double, chart.x_count + 1);
    for (size_t i = 0; i < chart.x_count; i++) ys[i] = NAN;
    json_array_foreach(points_of(series), p, point) {
      double y = ys[x_position(&chart, json_number_at(point, "x"))] = json_number_at(point, "y");
      chart.y_least = fmin(chart.y_least, y);
      chart.y_most = fmax(chart.y_most, y);
    }
    chart.series[s] = (Series){json_string_at(series, "name"), ys};
  }
  return chart;
}

enum { WIDTH = 760, HEIGHT = 380, LEFT = 70, RIGHT = 730, TOP = 30, BOTTOM = 325 };

typedef struct {
  double least, most, step; // the step is a factor on a logarithmic axis
  bool is_log;
} Axis;

static double along(const Axis *axis, double value) {
  if (axis->most <= axis->least) return 0.5;
  if (axis->is_log) return log(value / axis->least) / log(axis->most / axis->least);
  return (value - axis->least) / (axis->most - axis->least);
}

static double x_pixel(const Axis *axis, double x) {
  return LEFT + 20 + along(axis, x) * (RIGHT - LEFT - 40);
}
static double y_pixel(const Axis *axis, double y) {
  return BOTTOM - along(axis, y) * (BOTTOM - TOP);
}

// Sweeps mostly double x at each step.
static Axis x_axis(const Chart *chart) {
  double least = chart->xs[0], most = chart->xs[chart->x_count - 1];
  bool spreads =
      chart->x_count > 2 && most - chart->xs[chart->x_count - 2] > 2 * (chart->xs[1] - least);
  return (Axis){least, most, 0, least > 0 && spreads};
}

// From zero, unless times differ so much that the short ones would all lie on the axis.
static Axis y_axis(const Chart *chart) {
  double most = fmax(fmax(chart->peak, chart->y_most), 1e-9);
  if (!strcmp(chart->unit, "ms") && chart->y_least > 0 && most > 50 * chart->y_least)
    return (Axis){pow(10, floor(log10(chart->y_least))), pow(10, ceil(log10(most))), 10, true};
  double unit = pow(10, floor(log10(most / 4))), units = most / 4 / unit;
  double step = unit * (units > 7 ? 10 : units > 3 ? 5 : units > 1.5 ? 2 : 1);
  return (Axis){0, step * ceil(most * 1.02 / step), step, false};
}

static void draw_text(Text *out, const char *class, double x, double y, const char *text) {
  text_format(out, "<text class='%s' x='%.1f' y='%.1f'>", class, x, y);
  html_escape(out, text, strlen(text));
  text_format(out, "</text>\n");
}

static void draw_level(Text *out, const char *class, double y) {
  text_format(out, "<line class='%s' x1='%d' x2='%d' y1='%.1f' y2='%.1f'/>\n", class, LEFT, RIGHT,
              y, y);
}

static void draw_axes(Arena *arena, Text *out, const Chart *chart, const Axis *x, const Axis *y) {
  for (int tick = 0;; tick++) {
    double value = y->is_log ? y->least * pow(y->step, tick) : y->step * tick;
    if (value > y->most * 1.001) break;
    draw_level(out, "grid", y_pixel(y, value));
    draw_text(out, "end", LEFT - 8, y_pixel(y, value) + 4, arena_format(arena, "%g", value));
  }
  double taken = 0;
  for (size_t i = 0; i < chart->x_count; i++) {
    const char *label = arena_format(arena, "%.10g", chart->xs[i]);
    double at = x_pixel(x, chart->xs[i]), half_width = 4.5 * (double)strlen(label);
    if (at - half_width < taken) continue;
    draw_text(out, "middle", at, BOTTOM + 20, label);
    taken = at + half_width + 6;
  }
  draw_text(out, "middle", (LEFT + RIGHT) / 2.0, HEIGHT - 10,
            arena_format(arena, "%s%s", chart->x_label, x->is_log ? " (log scale)" : ""));
  draw_text(out, "start", 4, 14,
            arena_format(arena, "%s%s", chart->unit, y->is_log ? " (log scale)" : ""));
  if (chart->peak <= 0) return;
  draw_level(out, "peak", y_pixel(y, chart->peak));
  draw_text(out, "end", RIGHT, y_pixel(y, chart->peak) - 6,
            arena_format(arena, "peak, %.0f %s", chart->peak, chart->unit));
}

static void draw_series(Arena *arena, Text *out, const Chart *chart, size_t index, const Axis *x,
                        const Axis *y) {
  const Series *series = &chart->series[index];
  text_format(out, "<g class='series s%zu'><polyline points='", index % 6);
  for (size_t i = 0; i < chart->x_count; i++)
    if (!isnan(series->ys[i]))
      text_format(out, "%.1f,%.1f ", x_pixel(x, chart->xs[i]), y_pixel(y, series->ys[i]));
  text_format(out, "'/>\n");
  for (size_t i = 0; i < chart->x_count; i++) {
    if (isnan(series->ys[i])) continue;
    const char *tip = arena_format(arena, "%s, %s %.10g: %s %s", series->name, chart->x_label,
                                   chart->xs[i], chart_number(arena, series->ys[i]), chart->unit);
    text_format(out, "<circle cx='%.1f' cy='%.1f' r='4'><title>", x_pixel(x, chart->xs[i]),
                y_pixel(y, series->ys[i]));
    html_escape(out, tip, strlen(tip));
    text_format(out, "</title></circle>\n");
  }
  text_format(out, "</g>\n");
}

void chart_render_svg(Text *out, const Chart *chart) {
  if (!chart->x_count) return;
  Arena arena = {0};
  Axis x = x_axis(chart), y = y_axis(chart);
  text_format(out, "<svg viewBox='0 0 %d %d' role='img' aria-label='", WIDTH, HEIGHT);
  html_escape(out, chart->title, strlen(chart->title));
  text_format(out, "'>\n");
  draw_axes(&arena, out, chart, &x, &y);
  for (size_t i = 0; i < chart->series_count; i++) draw_series(&arena, out, chart, i, &x, &y);
  text_format(out, "</svg>\n");
  arena_free(&arena);
}
