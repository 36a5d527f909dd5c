// Sightings of races come in, and are kept as one entry for each pair of sites. Its example is the
// first in an order that does not depend on the schedule.
#pragma once
#include "base/map.h"
#include "base/vec.h"
#include "gpu/engine/events.h"
#include "gpu/observe/check/race/knowledge.h"

// Who races, from the nearest to the farthest.
typedef enum { BETWEEN_LANES, BETWEEN_WARPS, BETWEEN_BLOCKS } Distance;

static inline Distance distance_between(Moment a, Moment b) {
  return a.block != b.block ? BETWEEN_BLOCKS : a.warp != b.warp ? BETWEEN_WARPS : BETWEEN_LANES;
}

// Of two accesses by one site, the one that makes the example. A later time goes first, because the
// detector forgets an access for a later one that it comes before.
static inline bool moment_is_preferred(Moment a, Moment b) {
  if (a.block != b.block) return a.block < b.block;
  if (a.time != b.time) return a.time > b.time;
  return a.warp != b.warp ? a.warp < b.warp : a.lane < b.lane;
}

// An access in the shadow. The moment's lane is set only where one lane is meant.
typedef struct {
  Moment moment;
  uint32_t site;
} Earlier;

// Two sites that race, with an example: of the farthest kind, at the lowest address, and by the
// preferred threads. In shared memory the lowest block comes before all that.
typedef struct {
  Earlier ends[2]; // the lower site first, or else the preferred thread
  Distance distance;
  bool lacks_acquire; // a fence before the later access would have ordered them
  uint64_t address;
  Region region;
} Race;

typedef VEC(Race) Races;

typedef struct {
  Races races;
  Map numbers; // from two sites to 1 + the index of their entry
} RaceList;

typedef unsigned __int128 ByteMask; // a bit for each byte of a line

// Bytes of a line that a site has accessed from so many threads that others add nothing, unless
// they are preferred.
typedef struct {
  uint64_t line_address;
  uint32_t site;
  uint32_t era, shared_era; // of `by_blocks`, and of `by_warps`
  uint32_t first_block;     // for which `by_blocks` holds
  Moment first_moment;      // the same for `by_warps`
  ByteMask by_blocks, by_warps;
} Saturation;

enum { SATURATION_BITS = 9 };

// What one worker has found in a launch.
typedef struct {
  _Alignas(64) RaceList found;
  Saturation *saturations; // a small cache, or NULL
  uint32_t shared_eras;
} RaceLog;

void race_log_free(RaceLog *log);
// The entry for two sites, the lower first, or NULL.
Race *races_find(const RaceList *list, uint32_t first_site, uint32_t second_site);
// False if no sighting there makes a better example than the one that is known.
static inline bool race_may_be_outdone(const Race *known, uint32_t block, Distance distance,
                                       uint64_t address) {
  if (known->region.kind == REGION_SHARED && distance != BETWEEN_BLOCKS &&
      block != known->ends->moment.block)
    return block < known->ends->moment.block;
  return distance != known->distance ? distance > known->distance : address <= known->address;
}
// Whether a sighting of the same two sites does. It need not have its region yet.
bool race_is_outdone(const Race *known, const Race *other);
// Adds a sighting to the entry for its two sites.
void races_add(RaceList *list, const Race *race);

static inline Saturation *race_log_saturation(const RaceLog *log, uint32_t site, uint64_t address) {
  uint64_t hash = (address + ((uint64_t)site << 32)) * 0x9e3779b97f4a7c15U;
  return &log->saturations[hash >> (64 - SATURATION_BITS)];
}
