// warplab init: makes a workspace.
#include <stdio.h>

#include "tool/cli/course.h"

static int init(Arena *arena, const CommandLine *line) {
  const char *folder = line->operands.items[0];
  Dialect dialect = course_dialect(line, DIALECT_CUDA);
  const Device *device = NULL;
  if (options_device(line, &device)) return STATUS_USAGE;
  Diag diag;
  const Workspace *workspace =
      workspace_create(arena, folder, dialect, device, option_value(line, &option_pack), &diag);
  if (!workspace) return cli_fail(STATUS_FAILED, "%s", diag.message);
  printf("Made a workspace of %zu lab%s, in %s. To begin:\n\n  cd %s\n  warplab watch\n",
         workspace->pack->lab_count, workspace->pack->lab_count == 1 ? "" : "s",
         dialect == DIALECT_HIP ? "HIP" : "CUDA", course_quoted(arena, folder));
  if (option_given(line, &option_pack) && workspace->pack->labs->solutions.count)
    fputs("\nwarplab: the workspace holds no solution, but its commands read the pack, which does. "
          "For students, make a handout with `warplab pack handout`.\n",
          stderr);
  return STATUS_OK;
}

const Command command_init = {.name = "init",
                              .operands = "DIR",
                              .summary = "Make a workspace with the course's labs",
                              .details = "DIR must be new or empty: nothing is ever overwritten.",
                              .least_operands = 1,
                              .most_operands = 1,
                              .options = OPTIONS(&option_dialect, &option_device, &option_pack),
                              .run = init};
