// The stand-ins for the vendors' profilers and checkers, which a Makefile puts before its program.
// They need a card, so each says what warplab has in its place, and runs the program alone.
#pragma once
#include <stdbool.h>

#include "base/strings.h"

bool launcher_has_name(const char *name);

// Prints the note, and returns the program and its arguments from among the tool's. Returns NULL,
// with a message in `refusal`, if the tool was asked for something other than a run.
const char *const *launcher_program(Arena *arena, const char *name, const char *const *arguments,
                                    const char **refusal);
