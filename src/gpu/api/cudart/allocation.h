// The regions that the program allocated or registered, with what only the runtime knows of them.
#pragma once
#include "gpu/api/cudart/mapping.h"
#include "gpu/api/cudart/runtime.h"

typedef struct {
  Region *region;
  Mapping mapping;    // of pinned and managed memory
  unsigned flags;     // of pinned and registered memory
  cudaMemPool_t pool; // of stream-ordered memory
} Allocation;

// Fails with the card's error if the card or the host has too little memory. `address` is from
// memory_reserve, or 0 for a new one.
cudaError_t allocation_create_on_device(uint64_t address, size_t bytes, size_t pitch,
                                        cudaMemPool_t pool, Region **region);
// Keeps a copy, and tells the observers.
void allocation_add(Allocation allocation);
// NULL for a variable, and for memory that a kernel allocated.
Allocation *allocation_of(const Region *region);

// The allocation that starts at `pointer`, if its kind is among the bits of `kinds`.
cudaError_t allocation_to_free(const void *pointer, unsigned kinds, Allocation **allocation);
void allocation_release(Allocation *allocation);
void allocations_reset(void);

// The freed region that held `address`, or NULL.
const Region *allocation_freed_at(uint64_t address);
// Explains that the host has no room, and returns cudaErrorMemoryAllocation.
cudaError_t allocation_fail_on_host(size_t bytes);
