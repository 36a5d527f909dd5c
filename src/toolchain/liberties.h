// LLVM IR comes in, and goes out denying the optimizer two liberties that mislead on a GPU:
// - to lift a load out of its `if`, so that threads which never read a variable race on it;
// - to take a path for dead because it passes an unset variable to a function. A shuffle from the
//   one lane that did set it is ordinary CUDA.
#pragma once
#include "base/arena.h"

const char *liberties_deny(Arena *arena, const char *ir);
