// What threads know of each other's progress through fences and atomics. A release names the
// accesses that its threads had made or seen by then. Knowledge is a set of releases, kept as a
// graph that only grows, so handing it on costs one pointer however many blocks took part.
#pragma once
#include "gpu/engine/lanes.h"

// A block's clock advances at each of its synchronizations. Accesses carry its reading.
typedef uint32_t Time;

// One thread at one time.
typedef struct {
  uint32_t block;
  Time time;
  uint8_t warp, lane;
} Moment;

// The accesses of one block that came before some point of one of its warps.
typedef struct {
  uint32_t block, warp;
  Time block_before;       // those of any thread before this time,
  Time warp_before;        // those of the warp before this one,
  const Time *lane_before; // those of each of its lanes before these, unless NULL,
  LaneMask lanes;          // and those of these lanes
  Time time;               // before this time.
} Release;

typedef struct Knowledge Knowledge; // NULL knows nothing
typedef struct History History;     // owns all the knowledge of a launch; safe from any thread

History *history_create(void);
void history_destroy(History *history);
// It has stopped growing to bound its memory, so an answer of "not known" can be wrong.
bool history_is_full(const History *history);

const Knowledge *history_release(History *history, const Release *release, const Knowledge *known);
// A release that several lanes made together, for only some of them.
const Knowledge *history_restrict(History *history, const Knowledge *release, LaneMask lanes);
const Knowledge *history_join(History *history, const Knowledge *a, const Knowledge *b);
// The release by which `known` includes the moment, or NULL.
const Release *history_find(History *history, const Knowledge *known, Moment moment);
// False if no release so far includes that time of any lane of the moment's warp.
bool history_may_cover(History *history, Moment moment);

// A word of memory through which threads signal carries all that was released to it. `audience`
// tells apart what only one block may acquire there.
typedef struct {
  uint64_t address, audience;
} Signal;
void history_send(History *history, Signal signal, const Knowledge *released);
const Knowledge *history_receive(History *history, Signal signal);

static inline bool release_covers(const Release *release, Moment moment) {
  if (moment.block != release->block) return false;
  if (moment.time < release->block_before) return true;
  return moment.warp == release->warp &&
         (moment.time < release->warp_before ||
          (has_lane(release->lanes, moment.lane) && moment.time < release->time) ||
          (release->lane_before && moment.time < release->lane_before[moment.lane]));
}
