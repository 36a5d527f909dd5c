// A lab's times come in, and go out as tables and bar charts for a terminal.
#include "tool/course/bench.h"

#include <math.h>
#include <string.h>

#include "base/alloc.h"
#include "tool/course/chart.h"

void bench_describe(Text *out, const json_t *document) {
  const char *device = json_string_at(document, "device");
  if (!device) return;
  if (json_is_true(json_object_get(document, "estimated")))
    text_format(out, "Times are estimates, from the virtual GPU's model of the %s.", device);
  else
    text_format(out, "Times are medians, measured on the %s.", device);
  text_format(out, " Its peaks are %.0f GB/s and %.0f GFLOP/s in FP32.",
              json_number_at(document, "peak_gb_per_s"), json_number_at(document, "peak_gflops"));
  if (!json_is_true(json_object_get(document, "complete")))
    text_format(out, " The run did not finish, so some times are missing.");
}

static bool has_passed(const json_t *row) { return json_is_true(json_object_get(row, "passed")); }

static void add_row(Arena *arena, Text *rows, const json_t *row, bool has_vendor) {
  static const char *const keys[] = {"kernel_ms", "total_ms", "gb_per_s", "gflops"};
  text_format(rows, "%s\t%s", json_string_at(row, "case"), json_string_at(row, "file"));
  for (size_t i = 0; i < COUNT_OF(keys); i++) {
    double value = json_number_at(row, keys[i]);
    text_format(rows, "\t%s", value > 0 ? chart_number(arena, value) : "-");
  }
  double share = json_number_at(row, "share_of_peak");
  bool is_fp32 = !strcmp(json_string_at(row, "peak"), "fp32");
  if (share > 0)
    text_format(rows, "\t%.*f %% %s", share < 0.1 ? 1 : 0, 100 * share,
                is_fp32 ? "FP32" : "memory");
  else
    text_format(rows, "\t-");
  double of_vendor = json_number_at(row, "of_vendor");
  if (of_vendor > 0)
    text_format(rows, "\t%.3fx\n", of_vendor);
  else
    text_format(rows, has_vendor ? "\t-\n" : "\n");
}

static bool is_compared(const json_t *rows) {
  for (size_t i = 0; i < json_array_size(rows); i++)
    if (json_number_at(json_array_get(rows, i), "of_vendor") > 0) return true;
  return false;
}

static bool same_case(const json_t *a, const json_t *b) {
  return has_passed(a) && has_passed(b) &&
         json_equal(json_object_get(a, "case"), json_object_get(b, "case"));
}

// The rows of one case go together, so that the files stand side by side.
void bench_row_table(Text *rows, const json_t *lab) {
  Arena arena = {0};
  const json_t *all = json_object_get(lab, "rows");
  bool has_vendor = is_compared(all);
  for (size_t first = 0; first < json_array_size(all); first++) {
    const json_t *row = json_array_get(all, first);
    bool is_new = has_passed(row);
    for (size_t i = 0; i < first; i++) is_new &= !same_case(row, json_array_get(all, i));
    if (is_new && !rows->length)
      text_format(rows, "case\tfile\tkernel ms\twith transfers ms\tGB/s\tGFLOP/s\tof peak%s\n",
                  has_vendor ? "\tof vendor" : "");
    for (size_t i = first; is_new && i < json_array_size(all); i++)
      if (same_case(row, json_array_get(all, i)))
        add_row(&arena, rows, json_array_get(all, i), has_vendor);
  }
  arena_free(&arena);
}

void bench_chart_table(Text *rows, const json_t *json) {
  Arena arena = {0};
  Chart chart = chart_read(&arena, json);
  text_format(rows, "%s", chart.x_label);
  for (size_t s = 0; s < chart.series_count; s++)
    text_format(rows, "\t%s, %s", chart.series[s].name, chart.unit);
  text_format(rows, chart.peak > 0 && chart.series_count == 1 ? "\tof peak\n" : "\n");
  for (size_t i = 0; i < chart.x_count; i++) {
    text_format(rows, "%.10g", chart.xs[i]);
    for (size_t s = 0; s < chart.series_count; s++) {
      double y = chart.series[s].ys[i];
      text_format(rows, "\t%s", isnan(y) ? "-" : chart_number(&arena, y));
    }
    if (chart.peak > 0 && chart.series_count == 1)
      text_format(rows, "\t%.1f %%", 100 * chart.series[0].ys[i] / chart.peak);
    text_format(rows, "\n");
  }
  arena_free(&arena);
}

static void render_bar(Text *out, Style style, const char *label, double share, const char *value) {
  enum { LABEL_COLUMNS = 10, VALUE_COLUMNS = 18 };
  size_t room = style.columns - LABEL_COLUMNS - VALUE_COLUMNS;
  size_t length = (size_t)lround(fmin(share, 1) * (double)(room < 56 ? room : 56));
  text_format(out, "  %*s |%s", LABEL_COLUMNS, label, style_ink(style, INK_CYAN));
  for (size_t i = 0; i < length; i++) text_append(out, "#", 1);
  text_format(out, "%s %s\n", style_ink(style, INK_PLAIN), value);
}

// All series share one scale, which starts at zero.
static void render_bars(Arena *arena, Text *out, Style style, const Chart *chart) {
  double top = fmax(chart->peak, chart->y_most);
  for (const Series *series = chart->series; series < chart->series + chart->series_count;
       series++) {
    text_format(out, "\n  %s, by %s\n", series->name, chart->x_label);
    for (size_t i = 0; i < chart->x_count && top > 0; i++)
      if (!isnan(series->ys[i]))
        render_bar(out, style, arena_format(arena, "%.10g", chart->xs[i]), series->ys[i] / top,
                   arena_format(arena, "%s %s", chart_number(arena, series->ys[i]), chart->unit));
  }
  if (chart->peak > 0)
    render_bar(out, style, "peak", chart->peak / top,
               arena_format(arena, "%.0f %s", chart->peak, chart->unit));
}

static void render_chart(Text *out, Style style, const json_t *json) {
  Arena arena = {0};
  Chart chart = chart_read(&arena, json);
  Text rows = {0};
  text_format(out, "\n");
  style_format(out, style, INK_BOLD, "%s", chart.title);
  text_format(out, " (%s)\n", chart.file);
  bench_chart_table(&rows, json);
  style_table(out, style, text_string(&rows), 0);
  render_bars(&arena, out, style, &chart);
  size_t index = 0;
  const json_t *conclusion = NULL;
  json_array_foreach(json_object_get(json, "conclusions"), index, conclusion) {
    if (!index) text_format(out, "\n");
    style_wrap(out, style, "  ", json_string_value(conclusion));
  }
  text_free(&rows);
  arena_free(&arena);
}

// A case's name can be long, so it heads a table of its own and is no column.
static void render_by_case(Text *out, Style style, const char *rows) {
  const char *heading = strchr(rows, '\t') + 1, *line = strchr(rows, '\n') + 1;
  int heading_length = (int)(line - heading);
  while (*line) {
    const char *name = line;
    size_t name_length = strcspn(name, "\t");
    Text table = {0};
    text_format(&table, "%.*s", heading_length, heading);
    for (; !strncmp(line, name, name_length + 1); line = strchr(line, '\n') + 1) {
      const char *cells = line + name_length + 1;
      text_append(&table, cells, strcspn(cells, "\n") + 1);
    }
    text_format(out, "\n  %.*s\n", (int)name_length, name);
    style_table(out, style, table.bytes, 1);
    text_free(&table);
  }
}

void bench_render(Text *out, Style style, const json_t *lab) {
  const char *name = json_string_at(lab, "name");
  const json_t *all = json_object_get(lab, "rows"), *charts = json_object_get(lab, "charts"),
               *skipped = json_object_get(lab, "skipped"), *item = NULL;
  style_format(out, style, INK_BOLD, "%s", name);
  size_t count = json_array_size(all) + json_array_size(skipped) + json_array_size(charts);
  text_format(out, "%s\n", count ? "" : " has nothing to time.");
  Text rows = {0};
  bench_row_table(&rows, lab);
  if (rows.length) render_by_case(out, style, rows.bytes);
  text_free(&rows);
  size_t index = 0;
  json_array_foreach(all, index, item) {
    if (has_passed(item)) continue;
    const char *case_name = json_string_at(item, "case");
    text_format(out, "  %s: ", json_string_at(item, "file"));
    style_format(out, style, INK_RED, "FAILED");
    text_format(out, "%s%s: %s\n  `warplab check %s` says more.\n", *case_name ? " at " : "",
                case_name, json_string_at(item, "reason"), name);
  }
  json_array_foreach(skipped, index, item) text_format(
      out, "  %s is skipped: %s\n", json_string_at(item, "file"), json_string_at(item, "reason"));
  json_array_foreach(charts, index, item) render_chart(out, style, item);
}
