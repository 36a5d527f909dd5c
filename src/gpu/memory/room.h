// Whether the host can provide more memory. Linux promises more than it has, and kills the process
// that touches it, so whatever can grow large asks here first.
#pragma once
#include "base/headroom.h"
#include "gpu/memory/memory.h"

// For the program's allocations, between launches. Side tables are dropped to make room.
bool room_to_allocate(AddressSpace *memory, uint64_t bytes);
// For what grows during a launch, from any thread. Nearly every call costs only an addition.
bool room_to_grow(AddressSpace *memory, uint64_t bytes);
// The same, and then backing_get. NULL if either refuses.
uint8_t *room_take(AddressSpace *memory, uint64_t bytes);
// What an allocation could take now.
Headroom room_left(AddressSpace *memory);
