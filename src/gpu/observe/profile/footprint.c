// The cache is modelled by whole allocations: it holds the most recently used that fit. A launch
// that does not fit finds nothing there, and fetches each of its pieces once.
#include "gpu/observe/profile/footprint.h"

#include <math.h>
#include <string.h>

enum { READ, WRITTEN, WORD_BYTES = 64 * PIECE_BYTES, MOST_CACHED_REGIONS = 64 };

typedef struct RegionFootprint {
  uint64_t id, size, first_word;
  _Atomic uint64_t *words[LAYER_COUNT][2]; // a bit per piece
  // Under the footprint's lock:
  ByteRange used[LAYER_COUNT][2]; // of the words
  uint64_t stored_bytes[LAYER_COUNT];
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
  added->size = region->size;
  VEC_PUSH(&footprint->regions, added);
  return added;
}

static bool has_side(const Cursor *cursor, int side) {
  return side == READ ? cursor->reads : cursor->writes;
}

void cursor_flush(Cursor *cursor) {
  if (cursor->pieces && cursor->target) {
    uint64_t index = cursor->word - cursor->target->first_word;
    cursor->words = range_hull(cursor->words, (ByteRange){index, index + 1});
    for (int side = READ; side <= WRITTEN; side++) {
      if (!has_side(cursor, side)) continue;
      _Atomic uint64_t *word = &cursor->target->words[cursor->layer][side][index];
      if (cursor->pieces & ~atomic_load_explicit(word, memory_order_relaxed))
        atomic_fetch_or_explicit(word, cursor->pieces, memory_order_relaxed);
    }
  }
  cursor->pieces = 0;
}

static void leave_target(const Cursor *cursor) {
  RegionFootprint *target = cursor->target;
  for (int side = READ; side <= WRITTEN; side++)
    if (has_side(cursor, side))
      target->used[cursor->layer][side] =
          range_hull(target->used[cursor->layer][side], cursor->words);
  target->stored_bytes[cursor->layer] += cursor->stored_bytes;
}

static void enter_target(Cursor *cursor, RegionFootprint *target) {
  cursor->target = target;
  for (int side = READ; side <= WRITTEN; side++)
    if (has_side(cursor, side) && !target->words[cursor->layer][side])
      target->words[cursor->layer][side] =
          alloc_zeroed(target->size / WORD_BYTES + 2, sizeof(uint64_t));
}

void cursor_move(Cursor *cursor, Footprint *footprint, const Region *region) {
  if (!cursor->region && !region) return;
  cursor_flush(cursor);
  pthread_mutex_lock(&footprint->lock);
  if (cursor->target) leave_target(cursor);
  *cursor = (Cursor){
      .region = region, .reads = cursor->reads, .writes = cursor->writes, .layer = cursor->layer};
  // Kernels malloc many small regions, and remote memory stays out of this card's cache.
  if (region && region->kind != REGION_HEAP && !footprint_is_remote(footprint, region))
    enter_target(cursor, find_or_add(footprint, region));
  pthread_mutex_unlock(&footprint->lock);
}

static uint64_t word_at(const RegionFootprint *region, Layer layer, int side, uint64_t index) {
  return region->words[layer][side] ? region->words[layer][side][index] : 0;
}

// Pieces, from the first that was seen to the last. A bound that a drawn block has set falls short
// by half a stretch, on average.
static double pieces_spanned(const RegionFootprint *region, int side, ByteRange used,
                             uint64_t draws) {
  uint64_t first = 0, last = 0;
  for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
    first |= word_at(region, layer, side, used.begin);
    last |= word_at(region, layer, side, used.end - 1);
  }
  double span =
      64 * (double)(used.end - used.begin) - __builtin_ctzll(first) - __builtin_clzll(last);
  ByteRange sure = region->used[LAYER_SURE][side];
  int open_ends = (!sure.end || sure.begin > used.begin) + (sure.end < used.end);
  return fmin(span * (1 + open_ends / (2 * (double)draws)), (double)region->size / PIECE_BYTES + 1);
}

// A piece that only one half of a sample touched stands for many more, as far as they have room
// between those that were seen. One that others touched too is taken to be shared by all blocks.
static uint64_t touched_bytes(const RegionFootprint *region, int side, const Selection *selection) {
  ByteRange used = {0};
  for (Layer layer = 0; layer < LAYER_COUNT; layer++)
    used = range_hull(used, region->used[layer][side]);
  uint64_t seen = 0, lone = 0;
  for (uint64_t i = used.begin; i < used.end; i++) {
    uint64_t sure = word_at(region, LAYER_SURE, side, i);
    uint64_t even = word_at(region, LAYER_EVEN, side, i), odd = word_at(region, LAYER_ODD, side, i);
    if (!(sure | even | odd)) continue;
    seen += (uint64_t)__builtin_popcountll(sure | even | odd);
    lone += (uint64_t)__builtin_popcountll((even ^ odd) & ~sure);
  }
  if (!lone) return PIECE_BYTES * seen;
  double scaled = (double)seen + (double)lone * (selection_weight(selection, LAYER_EVEN) - 1);
  return PIECE_BYTES * (uint64_t)fmin(scaled, pieces_spanned(region, side, used, selection->draws));
}

void footprint_finish(Footprint *footprint, RegionVolumes *uses) {
  const Selection *selection = footprint->selection;
  uses->count = 0;
  VEC_FOR_EACH (each, &footprint->regions) {
    RegionFootprint *region = *each;
    RegionVolume use = {.id = region->id,
                        .read_bytes = touched_bytes(region, READ, selection),
                        .written_bytes = touched_bytes(region, WRITTEN, selection)};
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
      use.stored_bytes += selection_scale(selection, layer, region->stored_bytes[layer]);
      free(region->words[layer][READ]);
      free(region->words[layer][WRITTEN]);
    }
    VEC_PUSH(uses, use);
    free(region);
  }
  footprint->regions.count = 0;
}

// An H100 runs at its cache's speed with 32 MiB of its 50 in use, and at DRAM's with 64.
static uint64_t capacity(const Device *device) { return (uint64_t)device->l2_bytes * 3 / 4; }

double l2_spill_rate(const Device *device, double bytes) {
  return bytes > (double)capacity(device) ? 1 - (double)capacity(device) / bytes : 0;
}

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

static uint64_t used_bytes(const RegionVolume *use) {
  return larger(use->read_bytes, use->written_bytes);
}

static Traffic measure_traffic(const RegionVolumes *uses, const L2Contents *cache,
                               const Device *device) {
  uint64_t touched = 0, room = capacity(device);
  VEC_FOR_EACH (use, uses) touched += used_bytes(use);
  Traffic traffic = {.spill_rate = l2_spill_rate(device, (double)touched)};
  uint64_t all_read = 0;
  uint64_t all_missed = 0;
  VEC_FOR_EACH (region, uses) {
    uint64_t read = region->read_bytes, written = region->written_bytes;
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
  uint64_t a = ((const RegionVolume *)left)->id, b = ((const RegionVolume *)right)->id;
  return (a > b) - (a < b);
}

Traffic l2_settle(L2Contents *cache, const Device *device, RegionVolumes *uses) {
  Traffic traffic = measure_traffic(uses, cache, device);
  // Workers found the regions in any order, and estimates must repeat.
  if (uses->count) qsort(uses->items, uses->count, sizeof(RegionVolume), compare_ids);
  VEC_FOR_EACH (use, uses) make_latest(cache, device, use->id, used_bytes(use));
  return traffic;
}

uint64_t l2_stream_through(L2Contents *cache, const Device *device, const Region *region,
                           uint64_t bytes) {
  uint64_t missed = excess(bytes, bytes > capacity(device) ? 0 : cached_bytes(cache, region->id));
  make_latest(cache, device, region->id, bytes);
  return missed;
}
