// Flags come in as gcc and clang spell them, and go out as the real nvcc wants them.
#pragma once
#include <stdbool.h>

#include "base/strings.h"

// Has it take any source for C or else for GPU source, which may use HIP's names.
void nvcc_add_language(Arena *arena, Strings *command, bool is_c);
// `flag` is joined to its value.
void nvcc_add_flag(Arena *arena, Strings *command, const char *flag);
