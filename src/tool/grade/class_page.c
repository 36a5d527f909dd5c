#include "tool/grade/class_page.h"

#include "tool/grade/class_page_alike.h"
#include "tool/grade/markup.h"
#include "tool/grade/outputs.h"
#include "tool/grade/points.h"
#include "tool/page/assets.h"
#include "tool/page/html.h"

// `anchor` may be NULL.
static void open_link(Text *out, const char *page, const char *anchor) {
  html_wrap(out, "<a href='", page, anchor ? "#" : "");
  html_wrap(out, "", anchor, "'>");
}

static void add_result_cell(Arena *arena, Text *out, const char *page, const json_t *result) {
  const char *mistake = json_string_at(result, "mistake");
  text_format(out, "<td class='%s'>", tone_of(result));
  if (page) open_link(out, page, json_string_at(result, "name"));
  html_wrap(out, "<small>",
            !result_is_graded(result) ? "not graded"
            : page                    ? mistake
                                      : NULL,
            "</small>");
  if (result_is_graded(result))
    text_format(out, " <b>%s</b>", points_text(arena, json_number_at(result, "points")));
  if (page) text_format(out, "</a>");
}

static void add_row(Text *rows, const json_t *record) {
  Arena arena = {0};
  const char *page = json_string_at(record, "page");
  text_format(rows, "<tr><td>");
  if (page) open_link(rows, page, NULL);
  html_wrap(rows, "<bdi>", json_string_at(record, "student"), page ? "</bdi></a>" : "</bdi>");
  html_wrap(rows, " <small>", json_string_at(record, "id"), "</small>");
  if (json_is_true(json_object_get(record, "late")))
    text_format(rows, " <span class='tag'>late</span>");
  size_t index = 0;
  const json_t *item = NULL, *total = json_object_get(record, "total");
  json_array_foreach(json_object_get(record, "notes"), index, item)
      html_wrap(rows, "<br><small>", json_string_value(item), "</small>");
  json_array_foreach(json_object_get(record, "labs"), index, item)
      add_result_cell(&arena, rows, page, item);
  text_format(rows, "<td><b>%s</b>\n",
              json_is_number(total) ? points_text(&arena, json_number_value(total)) : "");
  arena_free(&arena);
}

static void count_groups(json_t *passes, const json_t *result) {
  const char *lab = json_string_at(result, "name");
  if (!lab) return;
  if (!json_object_get(passes, lab)) json_object_set_new(passes, lab, json_object());
  size_t index = 0;
  const json_t *group = NULL;
  json_array_foreach(json_object_get(result, "groups"), index, group) {
    const char *name = json_string_at(group, "name");
    json_add_to(json_object_get(passes, lab), name ? name : "", result_passed(group));
  }
}

void class_page_add(ClassPage *page, const json_t *record) {
  add_row(&page->rows, record);
  if (!json_is_true(json_object_get(record, "submitted"))) return;
  const json_t *total = json_object_get(record, "total"), *result = NULL;
  if (json_is_number(total)) VEC_PUSH(&page->totals, json_number_value(total));
  if (!page->passes) page->passes = json_object();
  size_t index = 0;
  json_array_foreach(json_object_get(record, "labs"), index, result)
      count_groups(page->passes, result);
  likeness_add_author(&page->authors, record);
}

static void add_meter(Text *out, json_int_t part, json_int_t whole) {
  text_format(out, "<span class='meter'><i style='width: %.1f%%'></i></span>\n",
              whole ? 100.0 * (double)part / (double)whole : 0);
}

static void add_groups(Text *out, json_t *passes, json_int_t graded) {
  const char *name = NULL;
  const json_t *item = NULL;
  if (!graded || !json_object_size(passes)) return;
  text_format(out, "<table class='rates'>\n<tr><th>Group of cases<th colspan='2'>Pass rate\n");
  json_object_foreach(passes, name, item) {
    json_int_t passed = json_integer_value(item);
    html_wrap(out, "<tr><td>", *name ? name : "all cases", "<td>");
    add_meter(out, passed, graded);
    double percent = 100.0 * (double)passed / (double)graded;
    if (passed && passed < graded) percent = fmin(fmax(percent, 1), 99); // 0 and 100 are exact
    text_format(out, "<td title='%lld of %lld'>%.0f%%\n", (long long)passed, (long long)graded,
                percent);
  }
  text_format(out, "</table>\n");
}

static void add_labs(Arena *arena, Text *out, const json_t *labs, const json_t *passes) {
  size_t index = 0;
  const json_t *lab = NULL;
  text_format(out, "<div class='labs'>\n");
  json_array_foreach(labs, index, lab) {
    json_int_t graded = json_integer_at(lab, "graded"), passed = json_integer_at(lab, "passed");
    html_wrap(out, "<section class='card passed'>\n<h3>", json_string_at(lab, "name"), "</h3>\n");
    text_format(out, "<p><span class='score'>%lld <small>of %lld passed</small></span></p>\n",
                (long long)passed, (long long)graded);
    add_meter(out, passed, graded);
    if (graded)
      text_format(out, "<p class='soft'>%s of %s points on average</p>\n",
                  points_text(arena, json_number_at(lab, "awarded") / (double)graded),
                  points_text(arena, json_number_at(lab, "possible")));
    add_groups(out, json_object_get(passes, json_string_at(lab, "name")), graded);
    text_format(out, "</section>\n");
  }
  text_format(out, "</div>\n");
}

static int by_value(const void *left, const void *right) {
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

// A bar for each tenth of the points, and one for full marks.
static void add_distribution(Arena *arena, Text *out, ClassPage *page, double possible) {
  enum { TENTHS = 10 };
  size_t count = page->totals.count, bars[TENTHS + 1] = {0}, tallest = 0;
  if (!count || possible <= 0) return;
  double sum = 0, *totals = page->totals.items;
  qsort(totals, count, sizeof *totals, by_value);
  VEC_FOR_EACH (total, &page->totals) {
    size_t *bar = &bars[(size_t)fmax(0, fmin(TENTHS, TENTHS * *total / possible + 1e-9))];
    if (++*bar > tallest) tallest = *bar;
    sum += *total;
  }
  text_format(
      out,
      "<h2>Distribution of scores</h2>\n<section class='card'>\n<p>Median <b>%s</b>, mean "
      "<b>%s</b>, from %s to %s of %s points, for the %zu who handed in and %s a total.</p>\n"
      "<ol class='scores'>\n",
      points_text(arena, (totals[(count - 1) / 2] + totals[count / 2]) / 2),
      points_text(arena, sum / (double)count), points_text(arena, totals[0]),
      points_text(arena, totals[count - 1]), points_text(arena, possible), count,
      count == 1 ? "has" : "have");
  for (int i = 0; i <= TENTHS; i++)
    text_format(out, "<li><b>%zu</b><i style='--part: %.3f'></i><small>%d</small>\n", bars[i],
                (double)bars[i] / (double)tallest, 100 * i / TENTHS);
  text_format(out, "</ol>\n<p class='soft axis'>Students by percent of the points, rounded down to "
                   "a ten</p>\n</section>\n");
}

static void add_mistake(Text *out, const json_t *mistake, json_int_t submissions) {
  json_int_t students = json_integer_at(mistake, "students");
  html_wrap(out, "<li class='failed'><h3><span>", json_string_at(mistake, "title"), " <small>");
  const char *lab = NULL, *separator = "";
  const json_t *item = NULL, *examples = json_object_get(mistake, "examples");
  json_object_foreach(json_object_get(mistake, "labs"), lab, item) {
    text_format(out, "%s%lld", separator, (long long)json_integer_value(item));
    html_wrap(out, " in ", lab, "");
    separator = ", ";
  }
  text_format(out, "</small></span><span>%lld student%s</span></h3>\n", (long long)students,
              students == 1 ? "" : "s");
  add_meter(out, students, submissions);
  prose_wrap(out, "<p class='example'>", json_string_at(json_array_get(examples, 0), "reason"),
             "</p>\n");
  text_format(out, "<p class='soft'>");
  size_t index = 0;
  json_array_foreach(examples, index, item) {
    text_format(out, "%s", index ? ", " : "See ");
    open_link(out, json_string_at(item, "page"), json_string_at(item, "lab"));
    html_wrap(out, "<bdi>", json_string_at(item, "student"), "</bdi></a>");
  }
  text_format(out, "%s</p>\n", students > (json_int_t)index ? " and others" : "");
}

static void add_settings(Text *out, const json_t *summary) {
  const json_t *versions = json_object_get(summary, "versions");
  json_int_t submissions = json_integer_at(summary, "submissions");
  text_format(out, "<p class='soft'>%lld submission%s, graded on the %s GPU with seed %lld",
              (long long)submissions, submissions == 1 ? "" : "s", json_string_at(summary, "gpu"),
              (long long)json_integer_at(summary, "seed"));
  html_wrap(out, " by warplab ", json_string_at(versions, "warplab"), "");
  html_wrap(out, " and ", json_string_at(versions, "compiler"), ".</p>\n");
}

void class_page_render(Text *out, ClassPage *page, const json_t *summary, const Rules *rules,
                       const char *folder) {
  Arena arena = {0};
  size_t index = 0;
  const json_t *item = NULL, *warnings = json_object_get(summary, "warnings"),
               *mistakes = json_object_get(summary, "mistakes");
  html_begin(out, "Grades of the class", asset_grade_styles);
  text_format(out, "<main class='wide'>\n<h1>Grades of the class</h1>\n");
  add_settings(out, summary);
  add_labs(&arena, out, json_object_get(summary, "labs"), page->passes);
  if (json_array_size(warnings)) {
    text_format(out, "<h2>To look at</h2>\n<ul class='card finding partly'>\n");
    json_array_foreach(warnings, index, item) html_wrap(out, "<li>", json_string_value(item), "\n");
    text_format(out, "</ul>\n");
  }
  add_distribution(&arena, out, page, json_number_at(summary, "possible"));
  if (json_array_size(mistakes)) {
    text_format(out, "<h2>The commonest mistakes</h2>\n<ol class='card mistakes'>\n");
    json_array_foreach(mistakes, index, item)
        add_mistake(out, item, json_integer_at(summary, "submissions"));
    text_format(out, "</ol>\n");
  }
  class_page_add_alike(out, &page->authors, json_object_get(summary, "labs"), rules->labs[0]->pack,
                       folder);
  text_format(out,
              "<h2>Students</h2>\n<section class='card'>\n<table class='class'>\n<tr><th>Student");
  json_array_foreach(json_object_get(summary, "labs"), index, item)
      html_wrap(out, "<th>", json_string_at(item, "name"), "");
  text_format(out, "<th>Total of %s\n%s</table>\n</section>\n</main>\n",
              points_text(&arena, json_number_at(summary, "possible")), text_string(&page->rows));
  text_free(&page->rows);
  VEC_FREE(&page->totals);
  json_decref(page->passes);
  likeness_free_authors(&page->authors);
  arena_free(&arena);
}
