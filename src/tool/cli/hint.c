// warplab hint: one more hint each time.
#include <stdio.h>

#include "tool/cli/course.h"
#include "tool/course/guide.h"

static int hint(Arena *arena, const CommandLine *line) {
  Course course;
  const Lab *lab = NULL;
  int status = course_open_lab(arena, line, &course, &lab);
  if (status) return status;
  Text text = {0};
  Style style = style_of(stdout);
  Diag diag;
  style_format(&text, style, INK_BOLD, "%s", lab->name);
  text_format(&text, "\n\n");
  bool is_given = course.workspace
                      ? guide_next_hint(&text, style, course.workspace, lab, &diag)
                      : guide_hints(&text, style, lab, course.dialect, SIZE_MAX, &diag);
  course_print(&text);
  return is_given ? STATUS_OK : cli_fail(STATUS_FAILED, "%s", diag.message);
}

const Command command_hint = {
    .name = "hint",
    .operands = "[LAB]",
    .summary = "Show one more hint for a lab",
    .details = "Outside a workspace nothing is remembered, so it shows them all.",
    .most_operands = 1,
    .options = OPTIONS(&option_pack),
    .run = hint};
