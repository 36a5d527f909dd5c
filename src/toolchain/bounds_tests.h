// LLVM IR comes in, and goes out saying that a failed test of an array's bounds changes none of the
// program's memory. Otherwise the optimizer would load again after each test, and a kernel would
// count differently with checks on.
#pragma once
#include "base/arena.h"

const char *bounds_tests_mark_harmless(Arena *arena, const char *ir);
