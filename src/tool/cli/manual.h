// The table of commands comes in, and the man page goes out, in roff, on standard output.
#pragma once
#include "tool/cli/command.h"

void manual_print(Arena *arena, const Command *const *commands);
