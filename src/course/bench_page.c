// The times of one or more labs come in, and go out as one self-contained HTML page.
#include "course/bench.h"

#include <math.h>
#include <string.h>

#include "course/chart.h"

static const char HEAD[] =
    "<!doctype html>\n<html lang='en'>\n<meta charset='utf-8'>\n"
    "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
    "<title>warplab bench</title>\n<style>\n"
    ":root { color-scheme: light dark; --page: #f6f5f1; --card: #fff; --ink: #1d2128; --soft: "
    "#5b6470;\n"
    "  --rule: #dfe1e5; --bad: #b3261e; --s0: #1f6fd0; --s1: #d2600a; --s2: #15805a; --s3: "
    "#9a48c4;\n"
    "  --s4: #b8305f; --s5: #6f6a12 }\n"
    "@media (prefers-color-scheme: dark) { :root { --page: #121418; --card: #1b1e24; --ink: "
    "#e6e8ec;\n"
    "  --soft: #9aa3b0; --rule: #323741; --bad: #ff8a80; --s0: #6cb0ff; --s1: #ffa257; --s2: "
    "#52d1a0;\n"
    "  --s3: #d09bf0; --s4: #ff86ac; --s5: #d6cf62 } }\n"
    "body { margin: 0 auto; padding: 24px 16px; max-width: 840px; background: var(--page);\n"
    "  color: var(--ink); font: 16px/1.5 system-ui, sans-serif }\n"
    "h1 { margin: 0; font-size: 26px } h2 { margin: 32px 0 8px; font-size: 20px }\n"
    "h3 { margin: 0 0 8px; font-size: 17px } small, .soft { color: var(--soft); font-weight: 400 "
    "}\n"
    "section { margin: 12px 0; padding: 20px; background: var(--card); border: 1px solid "
    "var(--rule);\n"
    "  border-radius: 10px; overflow-x: auto } .bad { color: var(--bad) }\n"
    "table { width: 100%; border-collapse: collapse; font-size: 14px; font-variant-numeric: "
    "tabular-nums }\n"
    "th, td { padding: 5px 8px; text-align: right; border-bottom: 1px solid var(--rule) }\n"
    "th { color: var(--soft) } .rows :is(th, td):nth-child(-n+2) { text-align: left }\n"
    ".bars { display: grid; grid-template-columns: auto 1fr auto; gap: 6px 12px; align-items: "
    "center;\n"
    "  margin-bottom: 16px; font-size: 14px } .bars i { height: 16px; border-radius: 3px; "
    "background: var(--s0) }\n"
    "svg { display: block; width: 100%; margin-bottom: 12px } text { fill: var(--soft); font-size: "
    "13px }\n"
    ".end { text-anchor: end } .middle { text-anchor: middle } .grid { stroke: var(--rule) }\n"
    ".peak { stroke: var(--soft); stroke-dasharray: 6 4 }\n"
    "polyline { fill: none; stroke: currentColor; stroke-width: 2.5; stroke-linejoin: round }\n"
    "circle { fill: currentColor; stroke: var(--card) }\n"
    ".legend span { margin-right: 18px; font-size: 14px; font-weight: 600; white-space: nowrap }\n"
    ".s0 { color: var(--s0) } .s1 { color: var(--s1) } .s2 { color: var(--s2) }\n"
    ".s3 { color: var(--s3) } .s4 { color: var(--s4) } .s5 { color: var(--s5) }\n"
    "</style>\n<h1>warplab bench</h1>\n";

static void add_text(Text *out, const char *before, const char *text, const char *after) {
  text_format(out, "%s", before);
  chart_escape(out, text, strlen(text));
  text_format(out, "%s", after);
}

static void add_table(Text *out, const char *class, Text *rows) {
  text_format(out, "<table class='%s'>\n<tr>", class);
  const char *tag = "th";
  for (const char *cell = text_string(rows); *cell;) {
    size_t length = strcspn(cell, "\t\n");
    text_format(out, "<%s>", tag);
    chart_escape(out, cell, length);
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
    add_text(out, "<span>", json_string_at(row, "file"), " ");
    add_text(out, "<small>", json_string_at(row, "case"), "</small></span>");
    text_format(out, "<i style='width: %.1f%%'></i><span>%s ms</span>\n",
                fmax(0.5, 100 * row_ms(row) / longest), bench_number(arena, row_ms(row)));
  }
  text_format(out, "</div>\n");
}

static void add_rows(Arena *arena, Text *out, const json_t *lab) {
  const json_t *all = json_object_get(lab, "rows"), *row = NULL;
  Text rows = {0};
  bench_row_table(&rows, lab);
  if (rows.length) {
    text_format(out, "<section>\n");
    add_time_bars(arena, out, all);
    add_table(out, "rows", &rows);
    text_format(out, "</section>\n");
  }
  size_t index = 0;
  json_array_foreach(all, index, row) {
    if (json_is_true(json_object_get(row, "passed"))) continue;
    add_text(out, "<p class='bad'>", json_string_at(row, "file"), " failed: ");
    add_text(out, "", json_string_at(row, "reason"), "</p>\n");
  }
}

static void add_chart(Arena *arena, Text *out, const json_t *json, bool is_estimated) {
  Chart chart = chart_read(arena, json);
  add_text(out, "<section>\n<h3>", chart.title, " ");
  add_text(out, "<small>", chart.file,
           is_estimated ? ", estimated</small></h3>\n" : "</small></h3>\n");
  text_format(out, "<p class='legend'>");
  for (size_t i = 0; i < chart.series_count; i++)
    add_text(out, arena_format(arena, "<span class='s%zu'>&#9679; ", i % 6), chart.series[i].name,
             "</span> ");
  text_format(out, "</p>\n");
  chart_render_svg(out, &chart);
  size_t index = 0;
  const json_t *conclusion = NULL;
  json_array_foreach(json_object_get(json, "conclusions"), index, conclusion)
      add_text(out, "<p>", json_string_value(conclusion), "</p>\n");
  Text rows = {0};
  bench_chart_table(&rows, json);
  add_table(out, "points", &rows);
  text_format(out, "</section>\n");
}

void bench_render_page(Text *out, const json_t *document) {
  Arena arena = {0};
  Text description = {0};
  bench_describe(&description, document);
  text_format(out, "%s", HEAD);
  add_text(out, "<p class='soft'>", text_string(&description), "</p>\n");
  size_t index = 0, chart_index = 0;
  const json_t *lab = NULL, *chart = NULL;
  json_array_foreach(json_object_get(document, "labs"), index, lab) {
    add_text(out, "<h2>", json_string_at(lab, "name"), " ");
    add_text(out, "<small>", json_string_at(lab, "title"), "</small></h2>\n");
    add_rows(&arena, out, lab);
    json_array_foreach(json_object_get(lab, "charts"), chart_index, chart)
        add_chart(&arena, out, chart, json_is_true(json_object_get(document, "estimated")));
  }
  text_free(&description);
  arena_free(&arena);
}
