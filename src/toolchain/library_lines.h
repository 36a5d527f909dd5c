// LLVM IR comes in, and goes out without the source lines of the C++ library's functions. Once
// inlined, their code then has the line of the call: a bad index in `std::max(a[i], b)` is reported
// where the user wrote it, and not inside <algorithm>.
#pragma once
#include "base/arena.h"

const char *library_lines_drop(Arena *arena, const char *ir);
