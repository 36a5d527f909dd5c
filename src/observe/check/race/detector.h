// Finds races: two accesses to one byte, at least one a write, that nothing orders, unless both are
// atomic or both store the same value. Accesses come in, and pairs of racing sites go out.
#pragma once
#include "base/vec.h"
#include "exec/launch.h"
#include "observe/check/race/order.h"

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

typedef struct {
  const Launch *launch;
  const Site *sites;
  RaceLog *log;
  uint32_t launch_era; // differs from launch to launch, and after each barrier of the grid
  uint32_t shared_era; // differs after each barrier
  BlockOrder order;
} Detector;

bool race_wants_access(const Launch *launch, const Site *site, const Region *region);
void race_on_access(Detector *detector, const Access *access);
// Nothing that came before in shared memory can race with what follows. Also at a block's start.
static inline void race_forget_shared(Detector *detector) {
  detector->shared_era = ++detector->log->shared_eras;
}
// Adds a sighting to the entry for its two sites, and returns that entry's index.
size_t races_add(Races *races, const Race *race);
