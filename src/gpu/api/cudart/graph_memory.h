// Memory that graphs allocate. Its address is chosen with its node, and each launch of the node
// makes a fresh allocation there.
#pragma once
#include "gpu/api/cudart/runtime.h"

// Sets `dptr`. The properties of its pool were checked.
cudaError_t graph_memory_reserve(cudaMemAllocNodeParams *allocation);
// What a launch will allocate at `address`, so that other nodes can be checked before it; or NULL.
Region *graph_memory_promised(uint64_t address);
cudaError_t graph_memory_check_free(const void *pointer);
