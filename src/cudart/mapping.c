#include "cudart/mapping.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/alloc.h"
#include "cudart/runtime.h"

// Inaccessible addresses on both sides, so that a kernel's overrun lands in no other allocation.
enum { GUARD_BYTES = 1 << 20 };
// So many freed mappings keep their addresses, so that a stale pointer faults.
enum { QUARANTINED_MAPPINGS = 256 };

static size_t page_bytes(void) { return (size_t)sysconf(_SC_PAGESIZE); }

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
  if (mapping.address) munmap(mapping.address - GUARD_BYTES, mapping.bytes + 2UL * GUARD_BYTES);
}

bool mapping_create(Mapping *mapping, size_t bytes) {
  if (bytes / page_bytes() >= (size_t)sysconf(_SC_PHYS_PAGES)) return false;
  bytes = align_up(bytes, page_bytes());
  uint8_t *reserved = map(NULL, bytes + 2UL * GUARD_BYTES, PROT_NONE, MAP_PRIVATE);
  if (!reserved) return false;
  *mapping = (Mapping){reserved + GUARD_BYTES, reserved + GUARD_BYTES, bytes};
  bool twice = runtime.settings->check;
  if (!map(mapping->address, bytes, PROT_READ | PROT_WRITE, twice ? MAP_SHARED : MAP_PRIVATE)) {
    unreserve(*mapping);
    return false;
  }
  if (twice) mapping->view = map_again(mapping->address, bytes);
  return true;
}

void mapping_destroy(Mapping mapping) {
  static Mapping quarantine[QUARANTINED_MAPPINGS];
  static size_t destroyed_count;
  if (mapping.view != mapping.address) munmap(mapping.view, mapping.bytes);
  map(mapping.address, mapping.bytes, PROT_NONE, MAP_PRIVATE);
  Mapping *slot = &quarantine[destroyed_count++ % QUARANTINED_MAPPINGS];
  unreserve(*slot);
  *slot = mapping;
}

uint8_t *mapping_add_view(void *address, size_t bytes) {
  if (!runtime.settings->check || ((uintptr_t)address | bytes) % page_bytes()) return address;
  uint8_t *view = map(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED);
  if (!view) return address;
  memcpy(view, address, bytes);
  if (mremap(view, 0, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, address) != MAP_FAILED) return view;
  munmap(view, bytes);
  return address;
}
