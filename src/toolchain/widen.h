// Device code comes in as unoptimized LLVM IR, and goes out accessing memory as nvcc's would.
//
// Clang copies a struct with memcpy, which ends up as loads and stores of at most 8 bytes, where
// nvcc moves a float4 in one access each way. The PTX no longer shows the alignment, and the
// optimizer splits a copy of which one field is changed, so the copies are rewritten before it
// runs.
#pragma once
#include "base/text.h"

// `ir` must carry the type tags of -new-struct-path-tbaa. They are used and then dropped: nvcc
// assumes nothing from types about aliasing, and programs rely on that.
void widen_copies(const char *ir, Text *out);
