// Allocating and freeing device memory, and what is said of a pointer that cannot be freed.
#pragma once
#include "gpu/api/cudart/runtime.h"
#include "gpu/context/allocation.h"

// The allocation that starts at `pointer`, if its kind is among the bits of `kinds`.
cudaError_t allocation_to_free(const void *pointer, unsigned kinds, Allocation **allocation);
