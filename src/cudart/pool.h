// Stream-ordered allocation. A pool only counts: no address is used again, so that a stale pointer
// can be told from a fresh one.
#pragma once
#include "cudart/runtime.h"

// An allocation from the pool was freed.
void pool_return(cudaMemPool_t pool, uint64_t bytes);
