// LLVM IR comes in, and goes out with its device pointer variables in a form that clang 14 can
// print. Given `__device__ int *tail = &table[2]`, it stops with an internal error, yet it prints
// the same address as an array's element. So each such variable becomes an array of one.
#pragma once
#include "base/arena.h"

const char *initializers_box_pointers(Arena *arena, const char *ir);
