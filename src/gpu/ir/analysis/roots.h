// Which pointers can an address be derived from? A root is a 64-bit parameter or the address of a
// variable. Each has a bit, which flows from the operands of every step to its results.
#pragma once
#include "gpu/ir/analysis/affine.h"

enum { MAX_ROOTS = 63 };
// A pointer that was loaded, or one root too many.
#define UNKNOWN_ROOT (UINT64_C(1) << MAX_ROOTS)

typedef struct {
  Preset presets[MAX_ROOTS];
  unsigned count;
  uint64_t *of_value;
  uint64_t written; // the roots of all stores and atomics
} Roots;

Roots analyze_roots(const Graph *graph);
void roots_free(Roots *roots);

// Not 0 for an access that may reach global memory, and 0 for any other step.
uint64_t roots_of_step(const Roots *roots, const Step *step);
