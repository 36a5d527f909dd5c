// A verdict comes in, and goes out as text or as JSON.
#include "tool/course/verdict.h"

#include <string.h>

#include "channel/coders.h"
#include "channel/finding_text.h"
#include "channel/terminal.h"
#include "tool/report/report.h"

enum { PRINTED_LINES = 12, PRINTED_LINE_BYTES = 200, SHOWN_FINDINGS = 4 };

const char *verdict_reason(Arena *arena, const Verdict *verdict) {
  Text text = {0};
  if (verdict->case_name) text_format(&text, "%s: ", verdict->case_name);
  const char *separator = "";
  VEC_FOR_EACH (finding, &verdict->findings) {
    if (!verdict_counts_finding(finding)) continue;
    text_format(&text, "%serror[%s]: %s", separator, finding_kinds[finding->kind].name,
                finding->message);
    separator = "; ";
  }
  if (verdict->reason) text_format(&text, "%s%s", separator, verdict->reason);
  return text_move(arena, &text);
}

// Errors first. One mistake can cause many findings, and the first few are the ones to read.
static void render_findings(Text *out, Style style, const Verdict *verdict) {
  size_t shown = 0;
  for (Severity severity = SEVERITY_ERROR; severity < SEVERITY_COUNT; severity++) {
    VEC_FOR_EACH (finding, &verdict->findings) {
      if (finding_severity(finding) != severity || shown++ >= SHOWN_FINDINGS) continue;
      finding_render(out, finding, style.colour);
      text_format(out, "\n");
    }
  }
  if (shown > SHOWN_FINDINGS)
    text_format(out, "%zu more findings: `warplab run %s` shows them all.\n\n",
                shown - SHOWN_FINDINGS, verdict->lab->name);
}

static void render_printed(Text *out, Style style, const char *printed) {
  style_format(out, style, INK_BOLD, "Your program printed:");
  text_format(out, "\n");
  size_t lines = 0;
  for (size_t length; *printed; printed += length + (printed[length] != '\0')) {
    length = strcspn(printed, "\n");
    if (lines++ >= PRINTED_LINES) continue;
    text_format(out, "  | ");
    terminal_append(out, printed, length < PRINTED_LINE_BYTES ? length : PRINTED_LINE_BYTES);
    text_format(out, "\n");
  }
  if (lines > PRINTED_LINES)
    text_format(out, "  | ... and %zu more lines\n", lines - PRINTED_LINES);
  text_format(out, "\n");
}

// A reason may quote what the learner's program printed.
static void render_paragraph(Text *out, Style style, const char *first, const char *text) {
  Text harmless = {0};
  for (size_t length; *text; text += length + (text[length] != '\0')) {
    length = strcspn(text, "\n");
    terminal_append(&harmless, text, length);
    if (text[length]) text_append(&harmless, "\n", 1);
  }
  style_wrap(out, style, first, text_string(&harmless));
  text_free(&harmless);
}

static void render_word(Text *out, Style style, const Verdict *verdict) {
  if (verdict->status == STATUS_OK)
    style_format(out, style, INK_GREEN, "PASSED");
  else
    style_format(out, style, INK_RED, verdict_was_reached(verdict) ? "FAILED" : "NOT CHECKED");
}

static void render_points(Text *out, Style style, const Verdict *verdict) {
  Arena arena = {0};
  text_format(out, "\n%g of %g points\n", verdict->points, verdict->lab->points);
  for (size_t i = 0; verdict->group_count > 1 && i < verdict->group_count; i++) {
    const GroupResult *group = &verdict->groups[i];
    render_paragraph(
        out, style, arena_format(&arena, "  %g of %g: ", group->points, group->possible),
        group->passed ? group->name : arena_format(&arena, "%s (%s)", group->name, group->reason));
  }
  arena_free(&arena);
}

void verdict_render(Text *out, Style style, const Verdict *verdict) {
  if (verdict->compiler) text_format(out, "%s\n", verdict->compiler);
  if (verdict->printed) render_printed(out, style, verdict->printed);
  render_findings(out, style, verdict);

  style_format(out, style, INK_BOLD, "%s ", verdict->lab->name);
  render_word(out, style, verdict);
  if (verdict->status == STATUS_OK && verdict->cases > 1)
    text_format(out, " (all %zu cases)", verdict->cases);
  if (verdict->case_name) text_format(out, " (%s)", verdict->case_name);
  text_format(out, "\n");
  if (verdict->status != STATUS_OK)
    render_paragraph(out, style, "  ",
                     verdict->reason
                         ? verdict->reason
                         : "the error above fails the lab, even if the numbers come out right");
  for (size_t i = 0; i < verdict->details.count; i++)
    render_paragraph(out, style, "    ", verdict->details.items[i]);
  if (verdict->help) render_paragraph(out, style, "  help: ", verdict->help);
  for (size_t i = 0; i < verdict->notes.count; i++)
    render_paragraph(out, style, "  note: ", verdict->notes.items[i]);
  if (verdict->is_graded && verdict_was_reached(verdict)) render_points(out, style, verdict);
}

void verdict_render_line(Text *out, Style style, const Verdict *verdict) {
  Arena arena = {0};
  text_format(out, "%-23s ", verdict->lab->name);
  render_word(out, style, verdict);
  if (verdict->is_graded && verdict_was_reached(verdict))
    text_format(out, "  %g of %g", verdict->points, verdict->lab->points);
  const char *reason = verdict_reason(&arena, verdict);
  if (*reason) text_format(out, "  ");
  terminal_append(out, reason, strcspn(reason, "\n"));
  text_format(out, "\n");
  arena_free(&arena);
}

static json_t *json_texts(const Strings *list) {
  json_t *array = json_array();
  for (size_t i = 0; i < list->count; i++) json_array_append_new(array, json_text(list->items[i]));
  return array;
}

static json_t *json_groups(const Verdict *verdict) {
  json_t *groups = json_array();
  for (size_t i = 0; i < verdict->group_count; i++) {
    const GroupResult *group = &verdict->groups[i];
    json_array_append_new(groups,
                          json_pack("{so sb sf sf so so so}", "name", json_text(group->name),
                                    "passed", group->passed, "points", group->points, "possible",
                                    group->possible, "reason", json_text(group->reason), "help",
                                    json_text(group->help), "mistake", json_text(group->mistake)));
  }
  return groups;
}

static json_t *json_findings(const Findings *findings) {
  json_t *array = json_array();
  VEC_FOR_EACH (finding, findings) json_array_append_new(array, codec_write(code_finding, finding));
  return array;
}

json_t *verdict_json(const Verdict *verdict) {
  Arena arena = {0};
  json_t *object = json_pack(
      "{ss sb so so so so so so so}", "name", verdict->lab->name, "passed",
      verdict->status == STATUS_OK, "reason", json_text(verdict_reason(&arena, verdict)),
      "findings", json_findings(&verdict->findings), "case", json_text(verdict->case_name), "help",
      json_text(verdict->help), "details", json_texts(&verdict->details), "notes",
      json_texts(&verdict->notes), "compiler", json_text(verdict->compiler));
  json_object_set_new(object, "mistake", json_text(verdict->mistake));
  if (verdict->is_graded)
    json_object_update_new(object, json_pack("{sf sf so}", "points", verdict->points, "possible",
                                             verdict->lab->points, "groups", json_groups(verdict)));
  arena_free(&arena);
  return object;
}
