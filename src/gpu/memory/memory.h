// An address space: a table of regions, each far from its neighbours. The addresses of device
// memory are mapped nowhere on the host, so host code that follows one faults. As under CUDA's
// unified addressing, one space serves all the devices of a process.
//
// Callers serialize these functions with each other and with launches. The lookups may also be
// called by observers during a launch, and from a signal handler.
#pragma once
#include "gpu/memory/region.h"

typedef struct AddressSpace AddressSpace;

// With `tracks_writes`, its device memory remembers which bytes were written.
AddressSpace *memory_create(bool tracks_writes);
// Frees its regions too.
void memory_destroy(AddressSpace *memory);

// Device memory, aligned to 512 bytes. NULL if the host cannot provide it.
Region *memory_allocate(AddressSpace *memory, RegionKind kind, uint64_t size, const char *name);
// An address that no other region will get, or 0 if none is left.
uint64_t memory_reserve(AddressSpace *memory, uint64_t size);
// Allocates at a reserved address that holds no live region, or at a new one if `address` is 0.
Region *memory_allocate_at(AddressSpace *memory, RegionKind kind, uint64_t address, uint64_t size,
                           const char *name);
// Lets kernels reach host memory at `address`, through `view`: a second mapping of it, or the
// address itself. The caller keeps owning both.
Region *memory_adopt(AddressSpace *memory, RegionKind kind, uint64_t address, void *view,
                     uint64_t size, const char *name);
// From now on, the bytes of a region that was just adopted are unwritten. False if there is no
// room.
bool memory_give_marks(AddressSpace *memory, Region *region);
// The region stays in the table, marked as freed, so that a stale pointer can be explained. It
// is forgotten, and the pointer to it dies, once many thousands of others have been released.
void memory_release(AddressSpace *memory, Region *region);

// The live region that holds `address`, or NULL.
Region *memory_find(AddressSpace *memory, uint64_t address);
// The region, live or freed, that `address` was most likely derived from, or NULL.
Region *memory_nearest(AddressSpace *memory, uint64_t address);
// The first live region at or above `address`, or NULL.
Region *memory_next(AddressSpace *memory, uint64_t address);
// Whether `address` lies in the range that is kept for device memory.
bool memory_is_device_address(uint64_t address);
