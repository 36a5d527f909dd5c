// warplab pack: the instructor's commands. Each is defined in pack_NAME.c.
#include "tool/cli/command.h"

extern const Command command_pack_new, command_pack_verify, command_pack_handout,
    command_pack_gradescope, command_pack_autograde;

static const Command *const subcommands[] = {&command_pack_new,       &command_pack_verify,
                                             &command_pack_handout,   &command_pack_gradescope,
                                             &command_pack_autograde, NULL};

const Command command_pack = {.name = "pack",
                              .operands = "COMMAND [ARGUMENTS]",
                              .summary = "Write, verify and hand out labs of your own",
                              .subcommands = subcommands};
