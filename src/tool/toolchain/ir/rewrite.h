// Device code comes in as unoptimized LLVM IR, and goes out closer to what nvcc would make of it.
#pragma once
#include "base/arena.h"

// `text` must carry the type tags of -new-struct-path-tbaa.
const char *ir_rewrite(Arena *arena, const char *text);
