// The cache is modelled by whole allocations: it holds the most recently used that fit. A launch
// that does not fit finds nothing there, and fetches each of its pieces once.
#include "gpu/observe/profile/footprint.h"

#include <string.h>

enum { READ, WRITTEN, WORD_BYTES = 64 * PIECE_BYTES, MOST_CACHED_REGIONS = 64 };

typedef struct RegionFootprint {
  uint64_t id, first_word;
  _Atomic uint64_t *words[2]; // a bit per piece
  _Atomic uint64_t pieces[2], stored_bytes;
} RegionFootprint;

typedef struct CachedRegion {
  uint64_t id, bytes;
} CachedRegion;

static uint64_t smaller(uint64_t a, uint64_t b) { return a < b ? a : b; }
static uint64_t larger(uint64_t a, uint64_t b) { return a > b ? a : b; }
static uint64_t excess(uint64_t a, uint64_t b) { return a > b ? a - b : 0; }

static RegionFootprint *find_or_add(Footprint *footprint, const Region *region) {
  VEC_FOR_EACH (known, &footprint->regions) {
    if ((*known)->id == region->id) return *known;
  }
  RegionFootprint *added = alloc_zeroed(1, sizeof *added);
  added->id = region->id;
  added->first_word = region->address / WORD_BYTES;
  for (int side = READ; side <= WRITTEN; side++)
    added->words[side] = alloc_zeroed(region->size / WORD_BYTES + 2, sizeof(uint64_t));
  VEC_PUSH(&footprint->regions, added);
  return added;
}

static void mark(Cursor *cursor, int side) {
  _Atomic uint64_t *word = &cursor->target->words[side][cursor->word - cursor->target->first_word];
  if (!(cursor->pieces & ~atomic_load_explicit(word, memory_order_relaxed))) return;
  uint64_t before = atomic_fetch_or_explicit(word, cursor->pieces, memory_order_relaxed);
  cursor->new_pieces[side] += (uint64_t)__builtin_popcountll(cursor->pieces & ~before);
}

void cursor_flush(Cursor *cursor) {
  if (cursor->pieces && cursor->target) {
    if (cursor->reads) mark(cursor, READ);
    if (cursor->writes) mark(cursor, WRITTEN);
  }
  cursor->pieces = 0;
}

void cursor_move(Cursor *cursor, Footprint *footprint, const Region *region) {
  cursor_flush(cursor);
  if (cursor->target) {
    for (int side = READ; side <= WRITTEN; side++)
      cursor->target->pieces[side] += cursor->new_pieces[side];
    cursor->target->stored_bytes += cursor->stored_bytes;
  }
  *cursor = (Cursor){.region = region, .reads = cursor->reads, .writes = cursor->writes};
  // Kernels malloc many small regions, and host memory goes by the bus.
  if (!region || region->kind == REGION_HEAP || region_is_pinned(region)) return;
  pthread_mutex_lock(&footprint->lock);
  cursor->target = find_or_add(footprint, region);
  pthread_mutex_unlock(&footprint->lock);
}

// An H100 runs at its cache's speed with 32 MiB of its 50 in use, and at DRAM's with 64.
static uint64_t capacity(const Device *device) { return (uint64_t)device->l2_bytes * 3 / 4; }

static uint64_t cached_bytes(const L2Contents *cache, uint64_t id) {
  VEC_FOR_EACH (region, &cache->regions) {
    if (region->id == id) return region->bytes;
  }
  return 0;
}

static void make_latest(L2Contents *cache, const Device *device, uint64_t id, uint64_t bytes) {
  CachedRegion kept[MOST_CACHED_REGIONS];
  kept[0] = (CachedRegion){id, smaller(larger(bytes, cached_bytes(cache, id)), capacity(device))};
  size_t count = 1;
  uint64_t room = capacity(device) - kept[0].bytes;
  VEC_FOR_EACH (region, &cache->regions) {
    if (region->id == id || !room || count == MOST_CACHED_REGIONS) continue;
    kept[count] = (CachedRegion){region->id, smaller(region->bytes, room)};
    room -= kept[count++].bytes;
  }
  VEC_RESERVE(&cache->regions, count);
  memcpy(cache->regions.items, kept, count * sizeof *kept);
  cache->regions.count = count;
}

static uint64_t touched_bytes(const RegionFootprint *region) {
  return PIECE_BYTES * larger(region->pieces[READ], region->pieces[WRITTEN]);
}

static Traffic measure_traffic(const Footprint *footprint, const L2Contents *cache, uint64_t room) {
  uint64_t touched = 0;
  VEC_FOR_EACH (region, &footprint->regions) touched += touched_bytes(*region);
  Traffic traffic = {0};
  if (touched > room) traffic.spill_rate = 1 - (double)room / (double)touched;
  uint64_t all_read = 0;
  uint64_t all_missed = 0;
  VEC_FOR_EACH (next, &footprint->regions) {
    const RegionFootprint *region = *next;
    uint64_t read = PIECE_BYTES * region->pieces[READ];
    uint64_t written = PIECE_BYTES * region->pieces[WRITTEN];
    uint64_t cached = touched > room ? 0 : cached_bytes(cache, region->id);
    // A piece that is only partly written must be read first.
    uint64_t partial = smaller(written, 2 * excess(written, region->stored_bytes));
    traffic.footprint_bytes += read + written;
    traffic.dram_bytes += excess(larger(read, partial), cached) + excess(written, cached);
    all_read += read;
    all_missed += excess(read, cached);
  }
  if (all_read) traffic.miss_rate = (double)all_missed / (double)all_read;
  return traffic;
}

static int compare_ids(const void *left, const void *right) {
  uint64_t a = (*(RegionFootprint *const *)left)->id;
  uint64_t b = (*(RegionFootprint *const *)right)->id;
  return (a > b) - (a < b);
}

Traffic footprint_settle(Footprint *footprint, L2Contents *cache, const Device *device) {
  Traffic traffic = measure_traffic(footprint, cache, capacity(device));
  // Workers found the regions in any order, and estimates must repeat.
  if (footprint->regions.count)
    qsort(footprint->regions.items, footprint->regions.count, sizeof(RegionFootprint *),
          compare_ids);
  VEC_FOR_EACH (region, &footprint->regions) {
    make_latest(cache, device, (*region)->id, touched_bytes(*region));
    free((*region)->words[READ]);
    free((*region)->words[WRITTEN]);
    free(*region);
  }
  footprint->regions.count = 0;
  return traffic;
}

uint64_t l2_stream_through(L2Contents *cache, const Device *device, const Region *region,
                           uint64_t bytes) {
  uint64_t missed = excess(bytes, bytes > capacity(device) ? 0 : cached_bytes(cache, region->id));
  make_latest(cache, device, region->id, bytes);
  return missed;
}
