// A lab and the files to compare come in; their times and the lab's sweeps go out as JSON, from
// which the text and the page are made. docs/reports.md describes the document.
#pragma once
#include "channel/json.h"
#include "tool/course/attempt.h"
#include "tool/course/style.h"

// Its "complete" is false, for the caller to set after the last lab.
json_t *bench_new_document(Gpu gpu);
// Times the attempt's file if `is_own`, each of the lab's solutions and its vendor file, and adds
// the lab to the document. STATUS_FAILED means that a file failed, which its row says. Any other
// failure is explained in `problem`.
int bench_lab(Arena *arena, const Attempt *attempt, bool is_own, json_t *document,
              const char **problem);

// What the times are: measured or estimated, and on what.
void bench_describe(Text *out, const json_t *document);
// A lab's rows, or a chart's points, for style_table.
void bench_row_table(Text *rows, const json_t *lab);
void bench_chart_table(Text *rows, const json_t *chart);

void bench_render(Text *out, Style style, const json_t *lab);
void bench_render_page(Text *out, const json_t *document);
