#include "gpu/context/mapping.h"

#include <string.h>
#include <sys/mman.h>

#include "base/alloc.h"
#include "gpu/memory/room.h"

// Inaccessible addresses on both sides, so that a kernel's overrun lands in no other allocation.
enum { GUARD_BYTES = 1 << 20 };
// Under `ulimit -v`, freed mappings may hold only a part of what it allows.
enum { QUARANTINE_SHARE = 16 };

static size_t reserved_bytes(size_t bytes) { return bytes + 2UL * GUARD_BYTES; }

static uint8_t *map(void *at, size_t bytes, int protection, int flags) {
  void *address = mmap(at, bytes, protection, flags | MAP_ANONYMOUS | (at ? MAP_FIXED : 0), -1, 0);
  return address == MAP_FAILED ? NULL : address;
}

// With an old size of zero, mremap maps the same shared pages again.
static uint8_t *map_again(uint8_t *address, size_t bytes) {
  void *view = mremap(address, 0, bytes, MREMAP_MAYMOVE);
  return view == MAP_FAILED ? address : view;
}

static void unreserve(Mapping mapping) {
  munmap(mapping.address - GUARD_BYTES, reserved_bytes(mapping.bytes));
}

bool mapping_create(Mapper *mapper, Mapping *mapping, size_t bytes) {
  bool twice = mapper->maps_twice;
  // Twice the size covers the second view's addresses, and the checks' records of what is touched.
  if (bytes > INT64_MAX / 2 ||
      !room_to_allocate(mapper->memory, (twice ? 2 : 1) * bytes + host_page_bytes()))
    return false;
  bytes = align_up(bytes, host_page_bytes());
  uint8_t *reserved = map(NULL, reserved_bytes(bytes), PROT_NONE, MAP_PRIVATE);
  if (!reserved) return false;
  *mapping = (Mapping){reserved + GUARD_BYTES, reserved + GUARD_BYTES, bytes};
  if (!map(mapping->address, bytes, PROT_READ | PROT_WRITE, twice ? MAP_SHARED : MAP_PRIVATE)) {
    unreserve(*mapping);
    return false;
  }
  if (twice) mapping->view = map_again(mapping->address, bytes);
  return true;
}

void mapping_destroy(Mapper *mapper, Mapping mapping) {
  if (mapping.view != mapping.address) munmap(mapping.view, mapping.bytes);
  map(mapping.address, mapping.bytes, PROT_NONE, MAP_PRIVATE);
  mapper->quarantine[mapper->end++ % QUARANTINED_MAPPINGS] = mapping;
  mapper->held_bytes += reserved_bytes(mapping.bytes);
  uint64_t most_bytes = headroom_ulimit().bytes / QUARANTINE_SHARE;
  while (mapper->end - mapper->oldest == QUARANTINED_MAPPINGS || mapper->held_bytes > most_bytes) {
    Mapping released = mapper->quarantine[mapper->oldest++ % QUARANTINED_MAPPINGS];
    mapper->held_bytes -= reserved_bytes(released.bytes);
    unreserve(released);
  }
}

uint8_t *mapping_add_view(Mapper *mapper, void *address, size_t bytes) {
  if (!mapper->maps_twice || ((uintptr_t)address | bytes) % host_page_bytes()) return address;
  uint8_t *view = map(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED);
  if (!view) return address;
  memcpy(view, address, bytes);
  if (mremap(view, 0, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, address) != MAP_FAILED) return view;
  munmap(view, bytes);
  return address;
}
