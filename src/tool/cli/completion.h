// The words typed so far come in, and what may complete the last of them goes out, one on a line:
// "word TEXT", or "files", "folders" or "commands" for the shell to list.
#pragma once
#include "tool/cli/command.h"

void completion_print(Arena *arena, const Command *const *commands, const char *const *words);
