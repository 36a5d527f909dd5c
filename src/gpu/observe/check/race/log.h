// Sightings of races come in, and are kept as one entry for each pair of sites.
#pragma once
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

// A site and an address that are known to race, so that more such accesses need only be counted.
typedef struct {
  uint64_t address;
  uint32_t site, race;
} HotSpot;

// What one worker has found in a launch.
typedef struct {
  _Alignas(64) Races races;
  HotSpot *hot_spots; // a small cache, or NULL
  uint32_t shared_eras;
} RaceLog;

// Adds a sighting to the entry for its two sites, and returns that entry's index.
size_t races_add(Races *races, const Race *race);
// From now on, what this site does at the lane's address counts towards entry `race`.
void race_log_add_hot_spot(RaceLog *log, const Access *access, unsigned lane, size_t race);
// For a log that has hot spots. Returns the lanes that are at none.
LaneMask race_log_count_hot_spots(RaceLog *log, const Access *access);
