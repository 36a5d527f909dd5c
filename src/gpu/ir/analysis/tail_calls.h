// nvcc turns a function's last call of itself into a loop, also where the result is still added to
// or multiplied as an integer. Clang leaves some of those. A graph without checks comes in.
#pragma once
#include "gpu/ir/graph.h"

// An entry for each site, in `graph->lasting`: whether it is such a call.
const bool *find_tail_calls(const Graph *graph);
