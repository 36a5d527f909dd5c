// malloc and free in kernels. Every piece is a region of its own. Safe from any thread.
#pragma once
#include "gpu/memory/memory.h"

// NULL if the live pieces would exceed `limit_bytes`.
Region *heap_allocate(AddressSpace *memory, uint64_t size, uint64_t limit_bytes, SourceLoc where);
// False if the piece was already free.
bool heap_free(AddressSpace *memory, Region *piece, SourceLoc where);
