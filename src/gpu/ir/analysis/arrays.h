// nvcc unrolls a long loop to get a thread's own arrays into registers, where clang leaves them in
// memory. A graph comes in, and the functions of which that holds go out.
#pragma once
#include "gpu/ir/graph.h"

// An entry for each function, which the caller frees: whether it indexes its variables in loops,
// and only by what would be constant if the loops of a fixed length were unrolled.
bool *find_unrollable_frames(const Graph *graph);
// Of the variables that it keeps in memory.
uint32_t function_local_bytes(const DeviceFunction *function);
