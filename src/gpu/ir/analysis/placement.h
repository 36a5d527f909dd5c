// Each __shared__ variable starts on a boundary of its own here, but a card packs them one after
// another. A graph comes in, and the variables that are then too poorly aligned for what reaches
// them go out.
#pragma once
#include "gpu/ir/graph.h"

enum { WIDEST_ACCESS = 16 };

// On a card it starts `offset` bytes past a multiple of `granule`. That is less than WIDEST_ACCESS
// if other functions have variables too, since the order of functions is the compiler's choice.
typedef struct {
  uint32_t offset, granule; // a granule of 0: nothing is wrong with it
  const char *culprit;      // a variable whose odd size shifts it
} SharedPlace;

// By entry of Graph.shared, in `graph->lasting`. NULL if nothing is wrong with any.
const SharedPlace *analyze_placement(const Graph *graph);
