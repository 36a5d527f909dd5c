// nvcc unrolls loops that clang does not: short ones to overlap their loads, and long ones to get a
// thread's own arrays into registers. A graph comes in, and where that happens goes out.
#pragma once
#include "gpu/ir/graph.h"

// Whether the runs from `first` to `last` are all of a loop whose trips can be counted beforehand.
bool is_unrollable_loop(const Graph *graph, uint32_t first, uint32_t last);

// An entry for each function, which the caller frees: whether it indexes its variables in loops,
// and only by what would be constant if the loops of a fixed length were unrolled.
bool *find_unrollable_frames(const Graph *graph);
// Of the variables that it keeps in memory.
uint32_t function_local_bytes(const DeviceFunction *function);
