// The table of regions, and the choice of their addresses.
#include "gpu/memory/memory.h"

#include <malloc.h>
#include <pthread.h>
#include <string.h>

#include "base/vec.h"
#include "gpu/memory/address.h"
#include "gpu/memory/backing.h"
#include "gpu/memory/heap.h"
#include "gpu/memory/room.h"

enum {
  REMEMBERED_RELEASES = 16384,
  // Host memory has unrelated neighbours, so only an address this close is taken for an overrun.
  HOST_REACH_BYTES = 4096,
};

// A stretch of addresses that is handed out in order, with a gap around each region.
typedef struct {
  uint64_t next, end, gap;
} Stretch;

// A program's first allocations get gaps that no 32-bit index can cross.
static Stretch device_stretches[] = {
    {DEVICE_BEGIN, DEVICE_BEGIN + 16 * TERABYTE, UINT64_C(1) << 36},
    {DEVICE_BEGIN + 16 * TERABYTE, DEVICE_BEGIN + 24 * TERABYTE, UINT64_C(1) << 30},
    {DEVICE_BEGIN + 24 * TERABYTE, HEAP_BEGIN, UINT64_C(1) << 20},
};
static Stretch heap_stretch = {HEAP_BEGIN, DEVICE_END, UINT64_C(1) << 16};
static Stretch constant_stretch = {CONSTANT_WINDOW - TERABYTE / 4, CONSTANT_WINDOW + TERABYTE / 2,
                                   UINT64_C(1) << 24};

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static VEC(Region *) table;    // by address, live and freed
static VEC(Region *) released; // oldest first
static bool tracks_writes;

void memory_track_writes(bool enabled) { tracks_writes = enabled; }

uint64_t memory_new_id(void) {
  static _Atomic uint64_t last_id;
  return ++last_id;
}

bool memory_is_device_address(uint64_t address) {
  return address >= SHARED_WINDOW - TERABYTE / 2 && address < DEVICE_END;
}

// The number of regions that start at or below `address`.
static size_t rank(uint64_t address) {
  size_t low = 0, high = table.count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (table.items[middle]->address <= address)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static uint64_t end_of(const Region *region) { return region->address + region->size; }

static uint64_t take_address(Stretch *stretch, uint64_t size) {
  for (;;) {
    uint64_t address = align_up(stretch->next, stretch->gap) + stretch->gap;
    if (address + size + stretch->gap > stretch->end) return 0;
    size_t below = rank(address + size + stretch->gap - 1);
    bool taken = below && end_of(table.items[below - 1]) > address - stretch->gap;
    stretch->next = taken ? end_of(table.items[below - 1]) : address + size;
    if (!taken) return address;
  }
}

static uint64_t choose_address(RegionKind kind, uint64_t size) {
  if (kind == REGION_HEAP) return take_address(&heap_stretch, size);
  if (kind == REGION_CONSTANT) return take_address(&constant_stretch, size);
  size_t last = COUNT_OF(device_stretches) - 1;
  for (size_t i = 0; i <= last; i++) {
    uint64_t address = take_address(&device_stretches[i], size);
    if (address) return address;
  }
  device_stretches[last].next = device_stretches[last - 1].end;
  return take_address(&device_stretches[last], size);
}

uint64_t memory_backing_bytes(bool untouched_only) {
  uint64_t total = 0;
  pthread_rwlock_rdlock(&lock);
  VEC_FOR_EACH (entry, &table) {
    const Region *region = *entry;
    if (region->kind == REGION_HEAP) continue; // other workers may be changing it
    const uint8_t *parts[] = {region->bytes, region->marks};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
      if (parts[i])
        total += untouched_only ? backing_untouched_bytes(parts[i], region->size) : region->size;
  }
  pthread_rwlock_unlock(&lock);
  return total;
}

static bool drop_shadow(Region *region) {
  void *shadow = atomic_exchange(&region->shadow, NULL);
  if (shadow) region->free_shadow(shadow);
  return shadow != NULL;
}

bool memory_drop_shadows(void) {
  bool had_any = false;
  VEC_FOR_EACH (region, &table) had_any |= drop_shadow(*region);
  if (had_any) malloc_trim(0);
  return had_any;
}

static Region *insert(RegionKind kind, uint64_t address, uint64_t size, const char *name) {
  Region *region = alloc_zeroed(1, sizeof *region);
  *region = (Region){.address = address, .size = size, .kind = kind, .name = name};
  region->id = memory_new_id();
  size_t place = rank(address);
  VEC_PUSH(&table, region);
  memmove(table.items + place + 1, table.items + place,
          (table.count - 1 - place) * sizeof(Region *));
  table.items[place] = region;
  return region;
}

// The host and graphs reuse their addresses, so a new region may cover freed ones.
static void unlist_freed(uint64_t address, uint64_t size) {
  for (size_t i = rank(address + size - 1); i > 0 && end_of(table.items[i - 1]) > address; i--) {
    if (!table.items[i - 1]->freed) continue;
    memmove(table.items + i - 1, table.items + i, (table.count - i) * sizeof(Region *));
    table.count--;
  }
}

uint64_t memory_reserve(uint64_t size) {
  pthread_rwlock_wrlock(&lock);
  uint64_t address = choose_address(REGION_DEVICE, size);
  pthread_rwlock_unlock(&lock);
  return address;
}

Region *memory_allocate(RegionKind kind, uint64_t size, const char *name) {
  return memory_allocate_at(kind, 0, size, name);
}

Region *memory_allocate_at(RegionKind kind, uint64_t address, uint64_t size, const char *name) {
  bool marked = tracks_writes && (kind == REGION_DEVICE || kind == REGION_HEAP);
  uint64_t cost = (marked ? 2 : 1) * size + sizeof(Region);
  if (size > DEVICE_END || !(kind == REGION_HEAP ? room_to_grow : room_to_allocate)(cost))
    return NULL;
  pthread_rwlock_wrlock(&lock);
  uint8_t *bytes = backing_get(size);
  uint8_t *marks = bytes && marked ? backing_get(size) : NULL;
  bool is_backed = bytes && (marks || !marked);
  if (is_backed && address) unlist_freed(address, size);
  if (is_backed && !address) address = choose_address(kind, size);
  Region *region = is_backed && address ? insert(kind, address, size, name) : NULL;
  if (region) {
    region->bytes = bytes;
    region->marks = marks;
    region->written_prefix = marked ? 0 : size;
  } else {
    backing_put(bytes, size);
    backing_put(marks, size);
  }
  pthread_rwlock_unlock(&lock);
  return region;
}

Region *memory_adopt(RegionKind kind, uint64_t address, void *view, uint64_t size,
                     const char *name) {
  pthread_rwlock_wrlock(&lock);
  unlist_freed(address, size);
  Region *region = insert(kind, address, size, name);
  region->bytes = view;
  region->written_prefix = size;
  pthread_rwlock_unlock(&lock);
  return region;
}

void memory_resize(Region *piece, uint64_t size) {
  pthread_rwlock_wrlock(&lock);
  piece->size = size;
  pthread_rwlock_unlock(&lock);
}

static void forget_oldest(size_t count) {
  for (size_t i = 0; i < count; i++) released.items[i]->id = 0;
  size_t kept = 0;
  for (size_t i = 0; i < table.count; i++)
    if (table.items[i]->id) table.items[kept++] = table.items[i];
  table.count = kept;
  for (size_t i = 0; i < count; i++) free(released.items[i]);
  released.count -= count;
  memmove(released.items, released.items + count, released.count * sizeof(Region *));
}

void memory_release(Region *region) {
  if (region->kind == REGION_HEAP) {
    heap_free(region, (SourceLoc){0});
    return;
  }
  drop_shadow(region);
  pthread_rwlock_wrlock(&lock);
  if (!region_is_host_visible(region)) {
    backing_put(region->bytes, region->size);
    backing_put(region->marks, region->size);
  }
  region->bytes = region->marks = NULL;
  region->written_prefix = region->size;
  region->freed = true;
  VEC_PUSH(&released, region);
  if (released.count / 2 >= REMEMBERED_RELEASES) forget_oldest(REMEMBERED_RELEASES);
  pthread_rwlock_unlock(&lock);
}

// How far `address` lies outside the region, if it could have been derived from it.
static uint64_t distance(const Region *region, uint64_t address) {
  uint64_t bytes = address < region->address  ? region->address - address
                   : address < end_of(region) ? 0
                                              : address - end_of(region) + 1;
  bool related = region_is_host_visible(region)
                     ? bytes <= HOST_REACH_BYTES
                     : memory_is_device_address(address) && bytes < TERABYTE;
  return related ? bytes : UINT64_MAX;
}

Region *memory_nearest(uint64_t address) {
  pthread_rwlock_rdlock(&lock);
  size_t below = rank(address);
  uint64_t down = below ? distance(table.items[below - 1], address) : UINT64_MAX;
  uint64_t up = below < table.count ? distance(table.items[below], address) : UINT64_MAX;
  Region *region = up < down           ? table.items[below]
                   : down < UINT64_MAX ? table.items[below - 1]
                                       : NULL;
  pthread_rwlock_unlock(&lock);
  return region;
}

Region *memory_find(uint64_t address) {
  Region *region = memory_nearest(address);
  return region && !region->freed && address - region->address < region->size ? region : NULL;
}

Region *memory_next(uint64_t address) {
  pthread_rwlock_rdlock(&lock);
  size_t i = address ? rank(address - 1) : 0;
  while (i < table.count && table.items[i]->freed) i++;
  Region *region = i < table.count ? table.items[i] : NULL;
  pthread_rwlock_unlock(&lock);
  return region;
}
