// Sightings of races come in, and are kept as one entry for each pair of sites.
#pragma once
#include "base/map.h"
#include "base/vec.h"
#include "gpu/engine/events.h"

// Who races, from the nearest to the farthest.
typedef enum { BETWEEN_LANES, BETWEEN_WARPS, BETWEEN_BLOCKS } Distance;

// Two sites that race, with an example of the farthest kind.
typedef struct {
  Actor ends[2]; // one lane each; the lower site first
  Distance distance;
  bool lacks_acquire; // a fence before the later access would have ordered them
  Region region;
  uint64_t offset;
  uint64_t count;
} Race;

typedef VEC(Race) Races;

typedef struct {
  Races races;
  Map numbers; // from two sites to 1 + the index of their entry
} RaceList;

typedef unsigned __int128 ByteMask; // a bit for each byte of a line

// A site and an address that are known to race, so that more such accesses need only be counted.
typedef struct {
  uint64_t address;
  uint32_t site, race;
} HotSpot;

// Bytes of a line that a site has loaded from so many threads that its further loads add nothing.
typedef struct {
  uint64_t line_address;
  uint32_t site, race_count; // it lapses when the log gains a race
  uint32_t era, shared_era;  // of `by_blocks`, and of `by_warps`
  ByteMask by_blocks, by_warps;
} Saturation;

enum { SATURATION_BITS = 9 };

// What one worker has found in a launch.
typedef struct {
  _Alignas(64) RaceList found;
  HotSpot *hot_spots;      // a small cache, or NULL
  Saturation *saturations; // the same
  uint32_t shared_eras;
} RaceLog;

void race_log_free(RaceLog *log);
// The entry for two sites, the lower first, or NULL.
Race *races_find(const RaceList *list, uint32_t first_site, uint32_t second_site);
// Whether a sighting makes a better example than the one that is known.
static inline bool race_is_outdone(const Race *known, Distance distance, uint64_t offset) {
  return distance != known->distance ? distance > known->distance : offset < known->offset;
}
// Adds a sighting to the entry for its two sites, and returns that entry.
Race *races_add(RaceList *list, const Race *race);

static inline uint64_t race_log_hash(uint32_t site, uint64_t address, unsigned bits) {
  return (address + ((uint64_t)site << 32)) * 0x9e3779b97f4a7c15U >> (64 - bits);
}
// From now on, what this site does at the lane's address counts towards entry `race`.
void race_log_add_hot_spot(RaceLog *log, const Access *access, unsigned lane, size_t race);
// For a log that has hot spots. Returns the lanes that are at none.
LaneMask race_log_count_hot_spots(RaceLog *log, const Access *access);
