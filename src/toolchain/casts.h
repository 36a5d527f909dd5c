// LLVM's IR comes in, and goes out with `*(int *)(bytes + n)` as one access of an int.
#pragma once
#include "base/arena.h"

// Newer clangs give such an access the alignment of the char array, and so split it into bytes.
// nvcc believes the cast, and a card faults if the address is misaligned.
const char *casts_believe(Arena *arena, const char *ir);
