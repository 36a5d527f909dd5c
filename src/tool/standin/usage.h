// An object or a file of PTX comes in, and what each of its kernels would use of a card goes to
// standard error, in the lines that scripts look for in ptxas's.
#pragma once
#include "base/arena.h"

void usage_print(Arena *arena, const char *path);
