#include "gpu/memory/room.h"

#include "gpu/memory/backing.h"
#include "gpu/memory/space.h"

enum {
  // Allocations leave a launch some room to grow, and that leaves some for all that never asks.
  ALLOCATION_RESERVE_BYTES = 96 << 20,
  GROWTH_RESERVE_BYTES = 48 << 20,
  // Measuring reads several files, so requests are summed, first by each thread.
  THREAD_BATCH_BYTES = 128 << 10,
  MEASURED_EVERY_BYTES = 16 << 20,
};

static uint64_t less(uint64_t a, uint64_t b) { return a > b ? a - b : 0; }

// What regions have not touched yet is spoken for. Finding that out is slow, so it is done only if
// `wanted` would not fit beside the whole of them.
static Headroom measure(AddressSpace *memory, uint64_t wanted, uint64_t reserve) {
  Headroom touch = headroom_to_touch(""), map = headroom_to_map();
  touch.bytes = less(touch.bytes, reserve);
  map.bytes = less(map.bytes, reserve);
  uint64_t at_least = less(touch.bytes, memory_backing_bytes(memory, false));
  touch.bytes =
      at_least >= wanted ? at_least : less(touch.bytes, memory_backing_bytes(memory, true));
  return touch.bytes < map.bytes ? touch : map;
}

// A refusal leaves the sums full, so the next request is measured too.
static bool has_room(AddressSpace *memory, uint64_t bytes, uint64_t reserve) {
  static _Thread_local uint64_t own;
  own += bytes < MEASURED_EVERY_BYTES ? bytes : MEASURED_EVERY_BYTES;
  if (own < THREAD_BATCH_BYTES) return true;
  if (atomic_fetch_add(&memory->unmeasured_bytes, own) + own >= MEASURED_EVERY_BYTES) {
    if (measure(memory, bytes, reserve).bytes < bytes) return false;
    memory->unmeasured_bytes = 0;
  }
  own = 0;
  return true;
}

bool room_to_allocate(AddressSpace *memory, uint64_t bytes) {
  return has_room(memory, bytes, ALLOCATION_RESERVE_BYTES) ||
         (side_tables_drop(memory) && has_room(memory, bytes, ALLOCATION_RESERVE_BYTES));
}

bool room_to_grow(AddressSpace *memory, uint64_t bytes) {
  return has_room(memory, bytes, GROWTH_RESERVE_BYTES);
}

Headroom room_left(AddressSpace *memory) {
  return measure(memory, UINT64_MAX, ALLOCATION_RESERVE_BYTES);
}

uint8_t *room_take(AddressSpace *memory, uint64_t bytes) {
  return room_to_grow(memory, bytes) ? backing_get(bytes) : NULL;
}
