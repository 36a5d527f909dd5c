// What `warplab pack verify` does, for the commands that must do it first.
#pragma once
#include "tool/cli/command.h"

// Verifies those labs of the pack at `root` that `names` lists, or with NULL those in or around
// `folder`. Prints what it finds, and returns an exit status.
int pack_verify_labs(Arena *arena, const CommandLine *line, const char *root, const char *folder,
                     const char *const *names);
