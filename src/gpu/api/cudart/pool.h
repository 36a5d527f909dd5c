// Stream-ordered allocation. A pool only counts: no address is used again, so that a stale pointer
// can be told from a fresh one.
#pragma once
#include "gpu/api/cudart/stream.h"

cudaError_t pool_check_properties(const cudaMemPoolProps *properties);
// The one that counts what graphs allocate.
cudaMemPool_t pool_of_graphs(void);

// The stream is not being captured. `address` is from memory_reserve, or 0 for a new one.
cudaError_t pool_allocate_in(cudaMemPool_t pool, Stream *stream, uint64_t address, size_t bytes,
                             void **pointer);
cudaError_t pool_free_in(Stream *stream, const void *pointer);
// An allocation from the pool was freed.
void pool_return(cudaMemPool_t pool, uint64_t bytes);

cudaError_t pool_get(cudaMemPool_t pool, cudaMemPoolAttr attr, void *value);
cudaError_t pool_set(cudaMemPool_t pool, cudaMemPoolAttr attr, const void *value);
void pool_trim(cudaMemPool_t pool, uint64_t kept_bytes);
