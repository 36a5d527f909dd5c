// malloc and free in kernels. Every piece is a region of its own. Safe from any thread.
#pragma once
#include "gpu/memory/memory.h"

// NULL if the live pieces would exceed `limit_bytes`.
Region *heap_allocate(AddressSpace *memory, uint64_t size, uint64_t limit_bytes, SourceLoc where);
// False if the piece was already free.
bool heap_free(AddressSpace *memory, Region *piece, SourceLoc where);

// Visits the pieces that were live at the last call, and have been freed since. `visit` may be
// NULL. No kernel may run.
void heap_take_freed(AddressSpace *memory, void (*visit)(void *context, Region *piece),
                     void *context);
// The most bytes that a piece of that size may have when it is used again.
uint64_t heap_piece_room(uint64_t size);
