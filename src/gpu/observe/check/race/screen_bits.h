// A quicker screen for a region in which each granule that is stored to is one thread's alone.
// A few *planes*, with a bit for each granule, show that. Each worker has its own until the pass
// ends.
#pragma once
#include "gpu/engine/screen.h"
#include "gpu/ir/graph.h"
#include "gpu/memory/memory.h"

// A thread takes a granule once: by storing to it, or by a load that *claims* what it may then
// update. No other load may read what anyone stores.
typedef enum { PLANE_LOADED, PLANE_UPDATED, PLANE_CLAIMED, PLANE_STORED, PLANES } Plane;

// A zeroed one has no room. All its bits are clear between launches.
typedef struct {
  Trail trails[PLANES];
  uint64_t pages, repeats;
  unsigned opened; // a bit for each plane that may not be clear
} Planes;

// By site, the plane that it adds to.
const uint8_t *planes_of_sites(Arena *arena, const Graph *graph);
// NULL if the host has no room.
const Trail *planes_open(Planes *planes, Plane plane, AddressSpace *memory, uint64_t granules);
void planes_free(Planes *planes);
// These return whether a rule is broken.
bool plane_add(const Trail *plane, const Sweep *sweep, unsigned granule_bits);
// Tests the workers' planes together, and clears them.
bool planes_settle(Planes *planes, unsigned count, uint64_t granules);
