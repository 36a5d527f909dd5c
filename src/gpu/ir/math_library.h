// The device's math library. In: the name of an extern function that a kernel calls. Out: a host
// function that computes it for one lane.
#pragma once

#include <stdint.h>

typedef struct {
  const char *name;
  // Takes at most four arguments. They and the result are raw bits, with 32-bit values in the low
  // half. Safe on any thread, and leaves errno and signgam alone.
  uint64_t (*call)(const uint64_t *arguments);
} MathFunction;

// Looks up a symbol such as "__warplab_sinf". Returns NULL if there is no such function.
const MathFunction *math_library_find(const char *symbol);
