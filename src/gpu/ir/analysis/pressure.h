// A graph without checks comes in, and how many 32-bit registers its values fill at once goes out.
#pragma once
#include "gpu/ir/analysis/affine.h"

// Of a stretch: runs that a card executes with no branch between them.
typedef struct {
  float needed; // at its fullest, if each load waits until its value is wanted
  float eager;  // the further ones that loads would fill if each began as early as it can
  float kept;   // across the call that ends it
} Pressure;

typedef struct {
  Pressure *of_run; // zeros but for the first run of each stretch; the caller frees it
  // Of the kernel's own function: what a loop carries that no order of instructions can do without.
  uint32_t unavoidable;
} Pressures;

Pressures analyze_pressure(const Graph *graph, const Variation *varies);
