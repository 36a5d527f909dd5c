// warplab pack: the instructor's commands. Each is defined in pack_NAME.c.
#include "cli/command.h"

extern const Command command_pack_handout;

static const Command *const subcommands[] = {&command_pack_handout, NULL};

const Command command_pack = {.name = "pack",
                              .operands = "COMMAND [ARGUMENTS]",
                              .summary = "Write, verify and hand out labs of your own",
                              .subcommands = subcommands};
