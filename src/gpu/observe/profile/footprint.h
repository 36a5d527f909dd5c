// Which memory a launch touched, and how much of it had to come from DRAM because the L2 cache did
// not hold it from earlier work.
#pragma once
#include <pthread.h>

#include "base/vec.h"
#include "device/device.h"
#include "gpu/memory/memory.h"
#include "gpu/observe/profile/selection.h"

// DRAM is read and written in pieces of two sectors.
enum { PIECE_BYTES = 64 };

// One launch's footprint in every region. Workers add to it through cursors.
typedef struct {
  pthread_mutex_t lock;
  const Selection *selection;
  unsigned card; // that runs the launch
  VEC(struct RegionFootprint *) regions;
} Footprint;

// Whether the launch reaches it over the bus: it is the host's memory, or a peer's.
static inline bool footprint_is_remote(const Footprint *footprint, const Region *region) {
  return region_is_pinned(region) ||
         (region->kind == REGION_DEVICE && region->card != footprint->card);
}

// Gathers one site's neighbouring pieces, so that workers seldom write to what they share.
// A zeroed one is empty.
typedef struct {
  const Region *region;
  struct RegionFootprint *target;
  bool reads, writes;
  Layer layer;
  uint64_t word, pieces; // not yet in the target: a bit for each piece from 64 * word on
  ByteRange words;       // that it has added to
  uint64_t stored_bytes;
} Cursor;

// Directs the cursor at a region, after adding what it had gathered. `region` may be NULL.
void cursor_move(Cursor *cursor, Footprint *footprint, const Region *region);
void cursor_flush(Cursor *cursor);

static inline void cursor_touch(Cursor *cursor, uint64_t line, unsigned sectors) {
  uint64_t piece = 2 * line;
  if (piece / 64 != cursor->word) {
    cursor_flush(cursor);
    cursor->word = piece / 64;
  }
  uint64_t halves = (sectors & 3 ? 1U : 0U) | (sectors & 12 ? 2U : 0U);
  cursor->pieces |= halves << piece % 64;
}

// What all the blocks of a launch did to one region.
typedef struct {
  uint64_t id;
  uint64_t read_bytes, written_bytes; // in whole pieces, each once
  uint64_t stored_bytes;
} RegionVolume;

typedef VEC(RegionVolume) RegionVolumes;

// After a launch, whose cursors were all moved to NULL. It empties the footprint.
void footprint_finish(Footprint *footprint, RegionVolumes *uses);

// The regions whose bytes the L2 cache holds, the latest first. A zeroed one is empty.
typedef struct {
  VEC(struct CachedRegion) regions;
} L2Contents;

typedef struct {
  uint64_t footprint_bytes; // read, plus written
  uint64_t dram_bytes;
  double miss_rate;  // the share of what was read that came from DRAM
  double spill_rate; // the share of the footprint that does not fit in the cache
} Traffic;

// The share of so many bytes that does not fit in the cache.
double l2_spill_rate(const Device *device, double bytes);
// Accounts for a launch, and sorts its uses.
Traffic l2_settle(L2Contents *cache, const Device *device, RegionVolumes *uses);
// Accounts for one side of a copy or fill. Returns the bytes that go to or from DRAM.
uint64_t l2_stream_through(L2Contents *cache, const Device *device, const Region *region,
                           uint64_t bytes);
