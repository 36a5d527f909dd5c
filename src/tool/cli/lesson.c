// warplab lesson: a lab's lesson, laid out for the terminal.
#include <stdio.h>

#include "tool/cli/course.h"
#include "tool/course/guide.h"
#include "tool/course/progress.h"

static int lesson(Arena *arena, const CommandLine *line) {
  Course course;
  const Lab *lab = NULL;
  int status = course_open_lab(arena, line, &course, &lab);
  if (status) return status;
  Text text = {0};
  Diag diag;
  if (!guide_page(&text, style_of(stdout), lab, course.dialect, "lesson.md", &diag))
    return cli_fail(STATUS_FAILED, "%s", diag.message);
  if (course.workspace && progress_is_done(course.workspace, lab))
    guide_afterwards(&text, style_of(stdout), lab, course.dialect);
  else if (course.workspace)
    text_format(&text, "\nEdit %s, then run `warplab check %s`.\n",
                course_file(arena, &course, lab), lab->name);
  course_print(&text);
  return STATUS_OK;
}

const Command command_lesson = {.name = "lesson",
                                .operands = "[LAB]",
                                .summary = "Show a lab's lesson",
                                .most_operands = 1,
                                .options = OPTIONS(&option_dialect, &option_pack),
                                .run = lesson};
