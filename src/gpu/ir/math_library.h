// The device's math library. In: the name of an extern function that a kernel calls. Out: a host
// function that computes it for many lanes.
#pragma once

#include <stdbool.h>

enum { MATH_OPERANDS = 4, MATH_LANE_STEP = 8, MATH_MAX_LANES = 64 };

typedef struct {
  const char *name;
  // `lanes` is a multiple of MATH_LANE_STEP, up to MATH_MAX_LANES. `out` and each `in[k]` are
  // arrays of 32-bit or 64-bit values, aligned to 64 bytes, and `out` may be one of the others. No
  // lane's operands affect another's result. Safe on any thread, and leaves errno and signgam
  // alone.
  void (*call)(void *out, const void *const *in, unsigned lanes);
  // It takes one lane after another, for a time that depends on the operands: jn's order is a
  // loop's count. So give it zeros in idle lanes. The other functions take any garbage there.
  bool is_serial;
} MathFunction;

// Looks up a symbol such as "__warplab_sinf". Returns NULL if there is no such function.
const MathFunction *math_library_find(const char *symbol);
