// The regions that the program allocated or registered, with what only its context knows of them.
// Each is named after the call in progress. A function that fails returns NULL.
#pragma once
#include "gpu/context/context.h"
#include "gpu/context/failure.h"
#include "gpu/context/pool.h"

typedef struct {
  Context *context;
  Region *region;
  Mapping mapping;   // of pinned and managed memory
  PoolAccount *pool; // of stream-ordered memory
  unsigned flags;    // for the API to keep
} Allocation;

typedef struct {
  size_t bytes;
  size_t pitch;      // of its rows, or 0
  uint64_t address;  // from memory_reserve, or 0 for a new one
  PoolAccount *pool; // or NULL
} DeviceRequest;

Allocation *allocation_on_device(Context *context, DeviceRequest request, Failure *failure);
// Of the kind REGION_PINNED or REGION_MANAGED.
Allocation *allocation_on_host(Context *context, RegionKind kind, size_t bytes, Failure *failure);
// Of the program's own memory, which is mapped, and in no region yet.
Allocation *allocation_register(Context *context, void *pointer, size_t bytes);
void allocation_release(Allocation *allocation);

// The region lies on that card, and only it and its peers may reach it.
void allocation_place(const Platform *platform, Region *region, unsigned card);
// After the peers of a card or of a pool have changed.
void allocation_update_peers(Platform *platform);

// NULL for a variable, and for memory that a kernel allocated.
Allocation *allocation_of(const Platform *platform, const Region *region);
// The freed region that held `address`, or NULL.
const Region *allocation_freed_at(const Platform *platform, uint64_t address);
// What the device has left.
uint64_t allocation_free_bytes(const Context *context);
