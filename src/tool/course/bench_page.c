// The times of one or more labs come in, and go out as one self-contained HTML page.
#include "tool/course/bench.h"

#include <math.h>
#include <string.h>

#include "tool/course/chart.h"
#include "tool/page/assets.h"
#include "tool/page/html.h"

static const char SWATCH[] = "<svg viewBox='0 0 40 4'><polyline points='0,2 40,2'/></svg>";

static void add_table(Text *out, const char *class, Text *rows) {
  text_format(out, "<table class='%s'>\n<tr>", class);
  const char *tag = "th";
  for (const char *cell = text_string(rows); *cell;) {
    size_t length = strcspn(cell, "\t\n");
    text_format(out, "<%s>", tag);
    html_escape(out, cell, length);
    cell += length + 1;
    if (cell[-1] == '\n' && *cell) {
      text_format(out, "\n<tr>");
      tag = "td";
    }
  }
  text_format(out, "\n</table>\n");
  text_free(rows);
}

static double row_ms(const json_t *row) {
  double kernel_ms = json_number_at(row, "kernel_ms");
  return kernel_ms > 0 ? kernel_ms : json_number_at(row, "total_ms");
}

static void add_time_bars(Arena *arena, Text *out, const json_t *rows) {
  double longest = 0;
  size_t index = 0;
  const json_t *row = NULL;
  json_array_foreach(rows, index, row) longest = fmax(longest, row_ms(row));
  text_format(out, "<div class='bars'>\n");
  json_array_foreach(rows, index, row) {
    if (row_ms(row) <= 0) continue;
    html_wrap(out, "<span>", json_string_at(row, "file"), " ");
    html_wrap(out, "<small>", json_string_at(row, "case"), "</small></span>");
    text_format(out, "<i style='width: %.1f%%'></i><span>%s ms</span>\n",
                fmax(0.5, 100 * row_ms(row) / longest), chart_number(arena, row_ms(row)));
  }
  text_format(out, "</div>\n");
}

static void add_rows(Arena *arena, Text *out, const json_t *lab) {
  const json_t *all = json_object_get(lab, "rows"), *row = NULL;
  Text rows = {0};
  bench_row_table(&rows, lab);
  if (rows.length) {
    text_format(out, "<section class='card'>\n");
    add_time_bars(arena, out, all);
    add_table(out, "rows", &rows);
    text_format(out, "</section>\n");
  }
  size_t index = 0;
  json_array_foreach(all, index, row) {
    if (json_is_true(json_object_get(row, "passed"))) continue;
    html_wrap(out, "<p class='bad'>", json_string_at(row, "file"), " failed: ");
    html_wrap(out, "", json_string_at(row, "reason"), "</p>\n");
  }
  json_array_foreach(json_object_get(lab, "skipped"), index, row) {
    html_wrap(out, "<p class='soft'>", json_string_at(row, "file"), " is skipped: ");
    html_wrap(out, "", json_string_at(row, "reason"), "</p>\n");
  }
}

static void add_chart(Arena *arena, Text *out, const json_t *json, bool is_estimated) {
  Chart chart = chart_read(arena, json);
  html_wrap(out, "<section class='card'>\n<h3>", chart.title, " ");
  html_wrap(out, "<small>", chart.file,
            is_estimated ? ", estimated</small></h3>\n" : "</small></h3>\n");
  text_format(out, "<p class='legend'>");
  for (size_t i = 0; i < chart.series_count; i++)
    html_wrap(out, arena_format(arena, "<span class='s%zu'>%s", i % 6, SWATCH),
              chart.series[i].name, "</span> ");
  text_format(out, "</p>\n");
  chart_render_svg(out, &chart);
  size_t index = 0;
  const json_t *conclusion = NULL;
  json_array_foreach(json_object_get(json, "conclusions"), index, conclusion)
      html_wrap(out, "<p>", json_string_value(conclusion), "</p>\n");
  Text rows = {0};
  bench_chart_table(&rows, json);
  add_table(out, "points", &rows);
  text_format(out, "</section>\n");
}

void bench_render_page(Text *out, const json_t *document) {
  Arena arena = {0};
  Text description = {0};
  bench_describe(&description, document);
  html_begin(out, "warplab bench", asset_bench_styles);
  text_format(out, "<main>\n<h1>warplab bench</h1>\n");
  html_wrap(out, "<p class='soft'>", text_string(&description), "</p>\n");
  size_t index = 0, chart_index = 0;
  const json_t *lab = NULL, *chart = NULL;
  json_array_foreach(json_object_get(document, "labs"), index, lab) {
    html_wrap(out, "<h2>", json_string_at(lab, "name"), " ");
    html_wrap(out, "<small>", json_string_at(lab, "title"), "</small></h2>\n");
    add_rows(&arena, out, lab);
    json_array_foreach(json_object_get(lab, "charts"), chart_index, chart)
        add_chart(&arena, out, chart, json_is_true(json_object_get(document, "estimated")));
  }
  text_format(out, "</main>\n");
  text_free(&description);
  arena_free(&arena);
}
