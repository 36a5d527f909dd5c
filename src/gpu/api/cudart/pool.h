// Stream-ordered allocation, and its pools.
#pragma once
#include "gpu/api/cudart/runtime.h"

cudaError_t pool_check_properties(const cudaMemPoolProps *properties);
// The one that counts what graphs allocate.
cudaMemPool_t pool_of_graphs(void);

// The stream is not being captured. `address` is from memory_reserve, or 0 for a new one.
cudaError_t pool_allocate_in(cudaMemPool_t pool, Stream *stream, uint64_t address, size_t bytes,
                             void **pointer);
cudaError_t pool_free_in(Stream *stream, const void *pointer);
