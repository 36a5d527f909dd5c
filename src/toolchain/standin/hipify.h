// The stand-in for hipify-perl: CUDA source comes in, and goes out with HIP's names.
#pragma once
#include "base/arena.h"

int standin_hipify(Arena *arena, const char *const *arguments);
