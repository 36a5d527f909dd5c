// The table of regions, and the choice of their addresses.
#include "gpu/memory/memory.h"

#include <string.h>

#include "gpu/memory/address.h"
#include "gpu/memory/backing.h"
#include "gpu/memory/heap.h"
#include "gpu/memory/room.h"
#include "gpu/memory/space.h"

enum {
  REMEMBERED_RELEASES = 16384,
  // Host memory has unrelated neighbours, so only an address this close is taken for an overrun.
  HOST_REACH_BYTES = 4096,
};

AddressSpace *memory_create(bool tracks_writes) {
  AddressSpace *memory = alloc_zeroed(1, sizeof *memory);
  *memory = (AddressSpace){
      .tracks_writes = tracks_writes,
      .lock = PTHREAD_RWLOCK_INITIALIZER,
      // A program's first allocations get gaps that no 32-bit index can cross.
      .device_runs = {{DEVICE_BEGIN, DEVICE_BEGIN + 16 * TERABYTE, UINT64_C(1) << 36},
                      {DEVICE_BEGIN + 16 * TERABYTE, DEVICE_BEGIN + 24 * TERABYTE,
                       UINT64_C(1) << 30},
                      {DEVICE_BEGIN + 24 * TERABYTE, HEAP_BEGIN, UINT64_C(1) << 20}},
      .heap_run = {HEAP_BEGIN, DEVICE_END, UINT64_C(1) << 16},
      .constant_run = {CONSTANT_WINDOW - TERABYTE / 4, CONSTANT_WINDOW + TERABYTE / 2,
                       UINT64_C(1) << 24},
      .next_number = 1, // 0 is that of every released region, and never has an entry
      .heap.lock = PTHREAD_MUTEX_INITIALIZER};
  return memory;
}

// The bits lie behind the marks, in one backing.
static uint64_t marks_room(RegionKind kind, uint64_t size) {
  return kind != REGION_HEAP ? align_up(size, 64) / 8 * 9 : size;
}

static void free_backing(Region *region) {
  uint64_t size = region->kind == REGION_HEAP ? heap_piece_room(region->size) : region->size;
  if (!region_is_host_visible(region)) backing_put(region->bytes, size);
  backing_put(region->marks, marks_room(region->kind, size));
}

void memory_destroy(AddressSpace *memory) {
  side_tables_drop(memory);
  VEC_FOR_EACH (each, &memory->table) {
    if ((*each)->freed && (*each)->kind != REGION_HEAP) continue; // it is among the released
    free_backing(*each);
    free(*each);
  }
  VEC_FOR_EACH (each, &memory->released) free(*each);
  for (size_t i = 0; i < HEAP_CLASSES; i++) VEC_FREE(&memory->heap.quarantines[i].pieces);
  VEC_FREE(&memory->heap.freed);
  VEC_FREE(&memory->table);
  VEC_FREE(&memory->released);
  VEC_FREE(&memory->spare_numbers);
  VEC_FREE(&memory->side_tables);
  free(memory);
}

bool memory_is_device_address(uint64_t address) {
  return address >= SHARED_WINDOW - TERABYTE / 2 && address < DEVICE_END;
}

// The number of regions that start at or below `address`.
static size_t rank(AddressSpace *memory, uint64_t address) {
  size_t low = 0, high = memory->table.count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (memory->table.items[middle]->address <= address)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static uint64_t end_of(const Region *region) { return region->address + region->size; }

static uint64_t take_address(AddressSpace *memory, AddressRun *run, uint64_t size) {
  for (;;) {
    uint64_t address = align_up(run->next, run->gap) + run->gap;
    if (address + size + run->gap > run->end) return 0;
    size_t below = rank(memory, address + size + run->gap - 1);
    bool taken = below && end_of(memory->table.items[below - 1]) > address - run->gap;
    run->next = taken ? end_of(memory->table.items[below - 1]) : address + size;
    if (!taken) return address;
  }
}

static uint64_t choose_address(AddressSpace *memory, RegionKind kind, uint64_t size) {
  if (kind == REGION_HEAP) return take_address(memory, &memory->heap_run, size);
  if (kind == REGION_CONSTANT) return take_address(memory, &memory->constant_run, size);
  size_t last = DEVICE_RUNS - 1;
  for (size_t i = 0; i <= last; i++) {
    uint64_t address = take_address(memory, &memory->device_runs[i], size);
    if (address) return address;
  }
  memory->device_runs[last].next = memory->device_runs[last - 1].end;
  return take_address(memory, &memory->device_runs[last], size);
}

uint64_t memory_backing_bytes(AddressSpace *memory, bool untouched_only) {
  uint64_t total = 0;
  pthread_rwlock_rdlock(&memory->lock);
  VEC_FOR_EACH (entry, &memory->table) {
    const Region *region = *entry;
    if (region->kind == REGION_HEAP) continue; // other workers may be changing it
    const uint8_t *parts[] = {region->bytes, region->marks};
    uint64_t sizes[] = {region->size, marks_room(region->kind, region->size)};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
      if (parts[i])
        total += untouched_only ? backing_untouched_bytes(parts[i], sizes[i]) : sizes[i];
  }
  pthread_rwlock_unlock(&memory->lock);
  return total;
}

static Region *insert(AddressSpace *memory, RegionKind kind, uint64_t address, uint64_t size,
                      const char *name) {
  Region *region = alloc_zeroed(1, sizeof *region);
  *region = (Region){.address = address, .size = size, .kind = kind, .name = name};
  region->id = ++memory->last_id;
  region->number = memory->spare_numbers.count
                       ? memory->spare_numbers.items[--memory->spare_numbers.count]
                       : memory->next_number++;
  size_t place = rank(memory, address);
  VEC_PUSH(&memory->table, region);
  memmove(memory->table.items + place + 1, memory->table.items + place,
          (memory->table.count - 1 - place) * sizeof(Region *));
  memory->table.items[place] = region;
  return region;
}

// The host and graphs reuse their addresses, so a new region may cover freed ones.
static void unlist_freed(AddressSpace *memory, uint64_t address, uint64_t size) {
  for (size_t i = rank(memory, address + size - 1);
       i > 0 && end_of(memory->table.items[i - 1]) > address; i--) {
    if (!memory->table.items[i - 1]->freed) continue;
    memmove(memory->table.items + i - 1, memory->table.items + i,
            (memory->table.count - i) * sizeof(Region *));
    memory->table.count--;
  }
}

uint64_t memory_reserve(AddressSpace *memory, uint64_t size) {
  pthread_rwlock_wrlock(&memory->lock);
  uint64_t address = choose_address(memory, REGION_DEVICE, size);
  pthread_rwlock_unlock(&memory->lock);
  return address;
}

Region *memory_allocate(AddressSpace *memory, RegionKind kind, uint64_t size, const char *name) {
  return memory_allocate_at(memory, kind, 0, size, name);
}

Region *memory_allocate_at(AddressSpace *memory, RegionKind kind, uint64_t address, uint64_t size,
                           const char *name) {
  bool marked = memory->tracks_writes && (kind == REGION_DEVICE || kind == REGION_HEAP);
  uint64_t cost = size + (marked ? marks_room(kind, size) : 0) + sizeof(Region);
  if (size > DEVICE_END || !(kind == REGION_HEAP ? room_to_grow : room_to_allocate)(memory, cost))
    return NULL;
  pthread_rwlock_wrlock(&memory->lock);
  uint8_t *bytes = backing_get(size);
  uint8_t *marks = bytes && marked ? backing_get(marks_room(kind, size)) : NULL;
  bool is_backed = bytes && (marks || !marked);
  if (is_backed && address) unlist_freed(memory, address, size);
  if (is_backed && !address) address = choose_address(memory, kind, size);
  Region *region = is_backed && address ? insert(memory, kind, address, size, name) : NULL;
  if (region) {
    region->bytes = bytes;
    region->marks = marks;
    if (marks && kind == REGION_DEVICE) region->written_bits = (void *)(marks + align_up(size, 64));
    region->written_prefix = marked ? 0 : size;
  } else {
    backing_put(bytes, size);
    backing_put(marks, marks_room(kind, size));
  }
  pthread_rwlock_unlock(&memory->lock);
  return region;
}

Region *memory_adopt(AddressSpace *memory, RegionKind kind, uint64_t address, void *view,
                     uint64_t size, const char *name) {
  pthread_rwlock_wrlock(&memory->lock);
  unlist_freed(memory, address, size);
  Region *region = insert(memory, kind, address, size, name);
  region->bytes = view;
  region->written_prefix = size;
  pthread_rwlock_unlock(&memory->lock);
  return region;
}

bool memory_give_marks(AddressSpace *memory, Region *region) {
  if (!(region->marks = room_take(memory, marks_room(region->kind, region->size)))) return false;
  region->written_bits = (void *)(region->marks + align_up(region->size, 64));
  region->written_prefix = 0;
  return true;
}

void memory_resize(AddressSpace *memory, Region *piece, uint64_t size) {
  pthread_rwlock_wrlock(&memory->lock);
  piece->size = size;
  pthread_rwlock_unlock(&memory->lock);
}

static void forget_oldest(AddressSpace *memory, size_t count) {
  for (size_t i = 0; i < count; i++) memory->released.items[i]->id = 0;
  size_t kept = 0;
  for (size_t i = 0; i < memory->table.count; i++)
    if (memory->table.items[i]->id) memory->table.items[kept++] = memory->table.items[i];
  memory->table.count = kept;
  for (size_t i = 0; i < count; i++) free(memory->released.items[i]);
  memory->released.count -= count;
  memmove(memory->released.items, memory->released.items + count,
          memory->released.count * sizeof(Region *));
}

void memory_release(AddressSpace *memory, Region *region) {
  if (region->kind == REGION_HEAP) {
    heap_free(memory, region, (SourceLoc){0});
    return;
  }
  VEC_FOR_EACH (side, &memory->side_tables) side_table_remove(*side, region);
  pthread_rwlock_wrlock(&memory->lock);
  free_backing(region);
  region->bytes = region->marks = NULL;
  region->written_bits = NULL;
  region->written_prefix = region->size;
  region->freed = true;
  VEC_PUSH(&memory->spare_numbers, region->number);
  region->number = 0;
  VEC_PUSH(&memory->released, region);
  if (memory->released.count / 2 >= REMEMBERED_RELEASES) forget_oldest(memory, REMEMBERED_RELEASES);
  pthread_rwlock_unlock(&memory->lock);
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

Region *memory_nearest(AddressSpace *memory, uint64_t address) {
  pthread_rwlock_rdlock(&memory->lock);
  size_t below = rank(memory, address);
  uint64_t down = below ? distance(memory->table.items[below - 1], address) : UINT64_MAX;
  uint64_t up =
      below < memory->table.count ? distance(memory->table.items[below], address) : UINT64_MAX;
  Region *region = up < down           ? memory->table.items[below]
                   : down < UINT64_MAX ? memory->table.items[below - 1]
                                       : NULL;
  pthread_rwlock_unlock(&memory->lock);
  return region;
}

Region *memory_find(AddressSpace *memory, uint64_t address) {
  Region *region = memory_nearest(memory, address);
  return region && !region->freed && address - region->address < region->size ? region : NULL;
}

Region *memory_next(AddressSpace *memory, uint64_t address) {
  pthread_rwlock_rdlock(&memory->lock);
  size_t i = address ? rank(memory, address - 1) : 0;
  while (i < memory->table.count && memory->table.items[i]->freed) i++;
  Region *region = i < memory->table.count ? memory->table.items[i] : NULL;
  pthread_rwlock_unlock(&memory->lock);
  return region;
}
