// A quicker screen for a region in which each granule that is stored to is one thread's alone.
// Three *planes*, with a bit for each granule, show that. Each worker has its own until the pass
// ends.
#pragma once
#include "gpu/engine/screen.h"
#include "gpu/ir/graph.h"
#include "gpu/memory/memory.h"

// A thread claims a granule once: by storing to it, or by a load of what it may then store to. No
// other load may read what anyone stores.
typedef enum { PLANE_CLAIMED, PLANE_STORED, PLANE_LOADED, PLANES } Plane;

// A zeroed one has no room. All its bits are clear between launches.
typedef struct {
  uint64_t (*words)[PLANES];
  uint8_t *is_used; // by page
  uint64_t pages;
} Planes;

// By site, a bit for each plane that it adds to.
const uint8_t *planes_of_sites(Arena *arena, const Graph *graph);
// False if the host has no room.
bool planes_reserve(Planes *planes, AddressSpace *memory, uint64_t granules);
void planes_free(Planes *planes);
// These return whether a rule is broken. `which` has a bit for each plane.
bool planes_add(Planes *planes, unsigned which, const Sweep *sweep, unsigned granule_bits);
// Tests the workers' planes together, and clears them.
bool planes_settle(Planes *planes, unsigned count, uint64_t granules);
