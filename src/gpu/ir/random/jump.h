// Jumps a linear generator of random numbers ahead. In: its state, and a count of steps or of
// subsequences. Out: the state after so many.
#pragma once
#include <stdint.h>

#include "gpu/ir/math_library.h"

// XORWOW has five words, and each half of MRG32k3a three. The rest are 0, and fill a vector.
typedef struct {
  uint32_t words[8];
} RandomState;

// Remembers the way to the last result, most of which a jump to a neighbouring count can share.
// Start with a zeroed one.
typedef struct {
  unsigned kind;
  uint64_t count;
  RandomState start, on_the_way; // the second lacks only the count's last digit
} Jumper;

// `kind` is one of include/warplab/random/recurrences.h. Safe on any thread.
RandomState random_jump(Jumper *jumper, unsigned kind, RandomState start, uint64_t count);

// The same as device code calls it.
extern const MathFunction RANDOM_JUMP;
