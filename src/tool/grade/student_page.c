// One student's record comes in, and their feedback goes out as a page that stands alone. It has no
// link, and not the seed, which an instructor may want to use again.
#include "tool/course/verdict.h"
#include "tool/grade/markup.h"
#include "tool/grade/outputs.h"
#include "tool/grade/points.h"
#include "tool/page/assets.h"
#include "tool/page/html.h"

static void add_if_any(Text *out, const char *before, const char *text, const char *after) {
  if (text && *text) html_wrap(out, before, text, after);
}

static void add_each(Text *out, const char *before, const json_t *texts, const char *after) {
  size_t index = 0;
  const json_t *text = NULL;
  json_array_foreach(texts, index, text) prose_wrap(out, before, json_string_value(text), after);
}

static void add_score(Arena *arena, Text *out, const json_t *owner, const char *key,
                      double possible) {
  const json_t *points = json_object_get(owner, key);
  if (json_is_number(points))
    text_format(out, "<span class='score'>%s <small>of %s</small></span>",
                points_text(arena, json_number_value(points)), points_text(arena, possible));
  else
    text_format(out, "<span class='score'><small>%s</small></span>",
                json_is_true(json_object_get(owner, "excused")) ? "excused" : "not graded");
}

static void add_location(Text *out, const json_t *location) {
  const char *label = json_string_at(location, "label");
  const json_t *excerpt = json_object_get(location, "excerpt"), *line = NULL;
  html_wrap(out, "<p class='place'><code>", json_string_at(location, "file"), "");
  if (json_integer_at(location, "line"))
    text_format(out, ":%lld", (long long)json_integer_at(location, "line"));
  text_format(out, "</code>");
  prose_wrap(out, " ", label, "");
  text_format(out, "</p>\n");
  if (!json_array_size(excerpt)) return;
  text_format(out, "<div class='code'>");
  size_t index = 0;
  json_array_foreach(excerpt, index, line) {
    const json_t *parts = json_object_get(line, "text");
    text_format(out, "<pre%s><i>%lld</i>", json_array_size(parts) > 1 ? " class='here'" : "",
                (long long)json_integer_at(line, "line"));
    html_wrap(out, "", json_string_value(json_array_get(parts, 0)), "");
    add_if_any(out, "<mark>", json_string_value(json_array_get(parts, 1)), "</mark>");
    html_wrap(out, "", json_string_value(json_array_get(parts, 2)), "</pre>");
  }
  text_format(out, "</div>\n");
}

static void add_finding(Text *out, const json_t *finding) {
  bool is_warning = json_string_is(finding, "severity", "warning");
  html_wrap(out,
            is_warning ? "<section class='card finding partly'>\n<p class='eyebrow'>warning: "
                       : "<section class='card finding failed'>\n<p class='eyebrow'>error: ",
            json_string_at(finding, "kind"), "</p>\n");
  prose_wrap(out, "<h3>", json_string_at(finding, "message"), "</h3>\n");
  size_t index = 0;
  const json_t *location = NULL;
  json_array_foreach(json_object_get(finding, "locations"), index, location)
      add_location(out, location);
  add_each(out, "<p class='soft'>", json_object_get(finding, "notes"), "</p>\n");
  prose_wrap(out, "<p><b>Help:</b> ", json_string_at(finding, "help"), "</p>\n");
  text_format(out, "</section>\n");
}

static void add_groups(Arena *arena, Text *out, const json_t *result) {
  const json_t *groups = json_object_get(result, "groups");
  if (json_array_size(groups) < 2) return;
  text_format(out, "<table class='groups'>\n<tr><th>Cases<th>Points<th>\n");
  size_t index = 0;
  const json_t *group = NULL;
  json_array_foreach(groups, index, group) {
    html_wrap(out, "<tr><td>", json_string_at(group, "name"), "");
    text_format(out, "<td class='%s'><b>%s</b> of %s", tone_of(group),
                points_text(arena, json_number_at(group, "points")),
                points_text(arena, json_number_at(group, "possible")));
    prose_wrap(out, "<td>", result_passed(group) ? "passed" : json_string_at(group, "reason"), "");
    if (!json_equal(json_object_get(group, "help"), json_object_get(result, "help")))
      prose_wrap(out, "<br><small>", json_string_at(group, "help"), "</small>");
    text_format(out, "\n");
  }
  text_format(out, "</table>\n");
}

static void add_lab(Arena *arena, Text *out, const json_t *lab, const json_t *result) {
  html_wrap(out, "<h2 id='", json_text_at(lab, "name"), "'><span>");
  html_wrap(out, "", json_text_at(lab, "name"), " ");
  html_wrap(out, "<small>", json_text_at(lab, "title"), "</small></span>");
  add_score(arena, out, result, "points", json_number_at(lab, "possible"));
  text_format(out, "</h2>\n<section class='card verdict %s'>\n", tone_of(result));
  const char *mistake = json_string_at(result, "mistake");
  bool has_verdict = mistake || result_passed(result);
  if (!has_verdict && json_is_true(json_object_get(result, "by_hand"))) {
    text_format(out, "<h3>Graded by hand</h3>\n</section>\n");
    return;
  }
  if (!has_verdict) {
    text_format(out,
                "<h3>Not graded yet</h3>\n<p>This is not because of your work.</p>\n</section>\n");
    return;
  }
  html_wrap(out, "<h3>", mistake ? verdict_mistake_title(mistake) : "Passed", " ");
  html_wrap(out, "<small>", json_string_at(result, "file"), "</small></h3>\n");
  prose_wrap(out, "<p>", json_string_at(result, "reason"), "</p>\n");
  add_each(out, "<pre class='detail'>", json_object_get(result, "details"), "</pre>\n");
  prose_wrap(out, "<p><b>Help:</b> ", json_string_at(result, "help"), "</p>\n");
  add_each(out, "<p class='soft'>", json_object_get(result, "notes"), "</p>\n");
  add_groups(arena, out, result);
  add_if_any(out, "<p class='eyebrow'>The compiler said</p>\n<pre class='output'>",
             json_string_at(result, "compiler"), "</pre>\n");
  add_if_any(out, "<p class='eyebrow'>Your program printed</p>\n<pre class='output'>",
             json_string_at(result, "printed"), "</pre>\n");
  text_format(out, "</section>\n");
  size_t index = 0;
  const json_t *finding = NULL;
  json_array_foreach(json_object_get(result, "findings"), index, finding) add_finding(out, finding);
}

void student_page_render(Text *out, const char *title, const Gradebook *book,
                         const json_t *record) {
  Arena arena = {0};
  const char *name = json_string_at(record, "student");
  html_begin(out, arena_format(&arena, "Feedback for %s", name), asset_grade_styles);
  html_wrap(out, "<main>\n<p class='eyebrow'>Feedback: ", title, "</p>\n");
  html_wrap(out, "<h1><bdi>", name, "</bdi>");
  add_score(&arena, out, record, "total", book->possible);
  text_format(out, "</h1>\n");
  if (json_is_true(json_object_get(record, "late")) && !json_object_get(record, "penalty"))
    text_format(
        out, "<p class='soft'>Handed in late. These points do not take that into account.</p>\n");
  add_if_any(out, "<p class='soft'>The work of <bdi>", json_string_at(record, "group"),
             "</bdi></p>\n");
  add_each(out, "<p class='card'>", json_object_get(record, "remarks"), "</p>\n");
  add_each(out, "<p class='bad'>", json_object_get(record, "notes"), "</p>\n");
  for (size_t i = 0; i < json_array_size(book->labs); i++)
    add_lab(&arena, out, json_array_get(book->labs, i),
            json_array_get(json_object_get(record, "labs"), i));
  text_format(out, "</main>\n");
  arena_free(&arena);
}
