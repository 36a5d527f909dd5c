// warplab reset: brings back a lab's starter, and keeps what it replaces.
#include <stdio.h>

#include "tool/cli/course.h"
#include "tool/course/progress.h"

static int reset(Arena *arena, const CommandLine *line) {
  Course course;
  const Lab *lab = NULL;
  int status = course_open_lab(arena, line, &course, &lab);
  if (!status) status = course_need_workspace(&course);
  if (status) return status;
  const Workspace *workspace = course.workspace;
  Strings backups = {0};
  Diag diag;
  bool is_reset = workspace_reset(arena, workspace, lab, &backups, &diag) &&
                  progress_set_done(workspace, lab, false, &diag) &&
                  progress_set_hints_shown(workspace, lab, 0, &diag);
  for (size_t i = 0; i < backups.count; i++)
    printf("Your version is kept as %s/%s\n", workspace->root, backups.items[i]);
  if (!is_reset) return cli_fail(STATUS_FAILED, "%s", diag.message);
  printf("%s is the starter again.\n", course_file(arena, &course, lab));
  return STATUS_OK;
}

const Command command_reset = {.name = "reset",
                               .operands = "LAB",
                               .summary =
                                   "Bring back a lab's starter, and keep a backup of your file",
                               .least_operands = 1,
                               .most_operands = 1,
                               .run = reset};
