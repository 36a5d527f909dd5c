// A stretch of memory that kernels can reach, and the transfers into and out of it.
#pragma once
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/diag.h"
#include "device/cards.h"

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
  uint8_t *marks; // a mark per byte (marks.h), or NULL if every byte counts as written
  _Atomic uint64_t *written_bits;  // of an allocation: a bit per byte, which overrides its mark
  _Atomic uint64_t written_prefix; // so many leading bytes are known to be written
  RegionKind kind;
  bool is_dynamic;      // of REGION_SHARED: its size is given at the launch
  uint8_t card;         // that holds it, unless the host can reach it
  CardSet barred_cards; // whose kernels cannot reach it
  _Atomic bool freed;
  _Atomic bool prefix_is_stale; // the running launch may have written past `written_prefix`
  uint64_t id;                  // never reused
  // Its place in a side table: small, and no other live region's. For REGION_SHARED, its place
  // among the block's variables.
  uint32_t number;
  const char *name; // a variable's name, or the call that allocated it, as "cudaMalloc"
  // The runtime fills in the next three.
  uint64_t pitch;                      // bytes per row, or 0
  const void *allocated_by, *freed_by; // return addresses in the user's host code
  SourceLoc allocated_at, freed_at;    // the same for REGION_HEAP
  // For explaining a read of unwritten bytes: the copy or fill that went furthest, and its end.
  const void *filled_by;
  uint64_t filled_end;
  _Atomic uint32_t blank_loads; // see memory_count_blank_load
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
                  .card = region->card,
                  .freed = region->freed,
                  .name = region->name,
                  .pitch = region->pitch,
                  .allocated_by = region->allocated_by,
                  .freed_by = region->freed_by,
                  .allocated_at = region->allocated_at,
                  .freed_at = region->freed_at,
                  .filled_by = region->filled_by,
                  .filled_end = region->filled_end};
}

// Transfers. The caller has checked the ranges. Unwritten bytes read as poison unless they are
// blank (marks.h), and copies carry their marks along.
void memory_write(Region *to, uint64_t offset, const void *from, uint64_t bytes);
void memory_read(void *to, const Region *from, uint64_t offset, uint64_t bytes);
void memory_copy(Region *to, uint64_t to_offset, const Region *from, uint64_t from_offset,
                 uint64_t bytes);
void memory_fill(Region *to, uint64_t offset, uint8_t value, uint64_t bytes);

typedef struct {
  uint64_t begin, end;
} ByteRange;

static inline bool range_is_empty(ByteRange range) { return range.begin >= range.end; }
static inline ByteRange range_intersection(ByteRange a, ByteRange b) {
  return (ByteRange){a.begin > b.begin ? a.begin : b.begin, a.end < b.end ? a.end : b.end};
}
// The smallest range that holds both.
static inline ByteRange range_hull(ByteRange a, ByteRange b) {
  if (range_is_empty(a) || range_is_empty(b)) return range_is_empty(a) ? b : a;
  return (ByteRange){a.begin < b.begin ? a.begin : b.begin, a.end > b.end ? a.end : b.end};
}

// The first run of bytes inside `range` that nothing ever stored to; empty if there is none.
// A byte that received a copy of an unwritten one was stored to.
ByteRange memory_first_untouched(const Region *region, ByteRange range);
// Its untouched bytes keep their poison, but count as written from now on.
void memory_excuse(Region *region);
// A warp has loaded a blank byte. Following such values is slow, and a program may rely on them,
// so after enough loads for a warning all of the region's count as written. Safe from any thread.
void memory_count_blank_load(Region *region);
