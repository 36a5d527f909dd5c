// warplab pack new: makes a pack with one working lab, or adds such a lab to a pack.
#include <stdio.h>

#include "tool/cli/course.h"
#include "tool/course/scaffold.h"

static const Option option_lab = {.name = "--lab",
                                  .kind = OPTION_TEXT,
                                  .value = "NAME",
                                  .help = "the lab's name (default example)"};
static const Option option_kind = {.name = "--kind",
                                   .kind = OPTION_CHOICE,
                                   .value = "function|program|make",
                                   .help = "what students write (default: a function)"};

static int new_lab(Arena *arena, const CommandLine *line) {
  const char *name = option_value(line, &option_lab), *kind = option_value(line, &option_kind);
  Diag diag;
  const char *folder = scaffold_lab(arena, line->operands.items[0], name ? name : "example",
                                    kind ? kind : "function", &diag);
  if (!folder) return cli_fail(STATUS_FAILED, "%s", diag.message);
  printf("Made the lab %s, which works as it is.\n"
         "Its lab.ini says what to change. After each change:\n\n  warplab pack verify %s\n",
         folder, course_quoted(arena, folder));
  return STATUS_OK;
}

const Command command_pack_new = {
    .name = "pack new",
    .operands = "DIR",
    .summary = "Make a pack with one working lab, or add such a lab to a pack",
    .details = "DIR must be new, empty or a pack: nothing is ever overwritten.",
    .least_operands = 1,
    .most_operands = 1,
    .options = OPTIONS(&option_lab, &option_kind),
    .run = new_lab};
