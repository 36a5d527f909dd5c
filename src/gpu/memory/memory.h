// The virtual GPU's address space: a table of regions, each far from its neighbours. The addresses
// of device memory are mapped nowhere on the host, so host code that follows one faults.
//
// Callers serialize these functions with each other and with launches. The lookups may also be
// called by observers during a launch, and from a signal handler.
#pragma once
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/diag.h"

typedef enum {
  REGION_DEVICE,   // cudaMalloc and its relatives
  REGION_VARIABLE, // __device__
  REGION_CONSTANT, // __constant__
  REGION_HEAP,     // malloc in a kernel
  // The host can reach these three at the same address.
  REGION_PINNED,
  REGION_REGISTERED,
  REGION_MANAGED, // cudaMallocManaged and __managed__
  // These three exist only during a launch, and are in no table.
  REGION_SHARED,
  REGION_LOCAL,
  REGION_PARAMETERS,
} RegionKind;

typedef struct Region {
  uint64_t address, size;
  uint8_t *bytes; // the virtual GPU's own view of the contents
  uint8_t *marks; // a mark per byte (exec/marks.h), or NULL if every byte counts as written
  _Atomic uint64_t written_prefix; // so many leading bytes are known to be written
  RegionKind kind;
  bool is_dynamic; // of REGION_SHARED: its size is given at the launch
  _Atomic bool freed;
  _Atomic bool prefix_is_stale; // the running launch may have written past `written_prefix`
  uint64_t id;                  // never reused
  const char *name;             // a variable's name, or the call that allocated it, as "cudaMalloc"
  // The runtime fills in the next three.
  uint64_t pitch;                      // bytes per row, or 0
  const void *allocated_by, *freed_by; // return addresses in the user's host code
  SourceLoc allocated_at, freed_at;    // the same for REGION_HEAP
  // An observer's state for this region, with the function that frees it when the region goes.
  _Atomic(void *) shadow;
  void (*free_shadow)(void *shadow);
} Region;

static inline bool region_is_host_visible(const Region *region) {
  return region->kind >= REGION_PINNED && region->kind <= REGION_MANAGED;
}

// Whether its bytes stay in the host's memory, so that a card reaches them over the bus.
static inline bool region_is_pinned(const Region *region) {
  return region->kind == REGION_PINNED || region->kind == REGION_REGISTERED;
}

// A copy that can outlive the region, for messages.
static inline Region region_description(const Region *region) {
  return (Region){.address = region->address,
                  .size = region->size,
                  .kind = region->kind,
                  .is_dynamic = region->is_dynamic,
                  .freed = region->freed,
                  .name = region->name,
                  .pitch = region->pitch,
                  .allocated_by = region->allocated_by,
                  .freed_by = region->freed_by,
                  .allocated_at = region->allocated_at,
                  .freed_at = region->freed_at};
}

// Whether regions allocated from now on remember which of their bytes were written.
void memory_track_writes(bool enabled);

// Device memory, aligned to 512 bytes. NULL if the host cannot provide it.
Region *memory_allocate(RegionKind kind, uint64_t size, const char *name);
// An address that no other region will get, or 0 if none is left.
uint64_t memory_reserve(uint64_t size);
// Allocates at a reserved address that holds no live region, or at a new one if `address` is 0.
Region *memory_allocate_at(RegionKind kind, uint64_t address, uint64_t size, const char *name);
// Lets kernels reach host memory at `address`, through `view`: a second mapping of it, or the
// address itself. The caller keeps owning both.
Region *memory_adopt(RegionKind kind, uint64_t address, void *view, uint64_t size,
                     const char *name);
// For a piece of the heap, within its backing, while other workers may be searching the table.
void memory_resize(Region *piece, uint64_t size);
// The region stays in the table, marked as freed, so that a stale pointer can be explained. It
// is forgotten, and the pointer to it dies, once many thousands of others have been released.
void memory_release(Region *region);

uint64_t memory_new_id(void);

// The host memory behind the regions and their marks, or the part that Linux has yet to provide.
uint64_t memory_backing_bytes(bool untouched_only);
// Frees every region's shadow, between launches. False if there was none.
bool memory_drop_shadows(void);

// The live region that holds `address`, or NULL.
Region *memory_find(uint64_t address);
// The region, live or freed, that `address` was most likely derived from, or NULL.
Region *memory_nearest(uint64_t address);
// The first live region at or above `address`, or NULL.
Region *memory_next(uint64_t address);
// Whether `address` lies in the range that is kept for device memory.
bool memory_is_device_address(uint64_t address);

// Transfers. The caller has checked the ranges. Unwritten bytes read as poison, and copies carry
// their marks along.
void memory_write(Region *to, uint64_t offset, const void *from, uint64_t bytes);
void memory_read(void *to, const Region *from, uint64_t offset, uint64_t bytes);
void memory_copy(Region *to, uint64_t to_offset, const Region *from, uint64_t from_offset,
                 uint64_t bytes);
void memory_fill(Region *to, uint64_t offset, uint8_t value, uint64_t bytes);

typedef struct {
  uint64_t begin, end;
} ByteRange;

// The first run of bytes inside `range` that nothing ever stored to; empty if there is none.
// A byte that received a copy of an unwritten one was stored to.
ByteRange memory_first_untouched(const Region *region, ByteRange range);
