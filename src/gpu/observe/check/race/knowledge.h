// What threads know of each other's progress through fences and atomics. A release names the
// accesses that its threads had made or seen by then. Knowledge is a set of releases, kept as a
// graph, so handing it on costs one number however many blocks took part.
#pragma once
#include "gpu/engine/lanes.h"

// A warp's clock advances at each of its synchronizations, and a barrier brings those of a block
// together. Accesses carry its reading.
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
  Time block_before; // those of any thread before this time,
  Time warp_before;  // those of the warp before this one,
  PackedLanes lanes; // and those of these lanes
  Time time;         // before this time.
} Release;

// The lanes of the moment's warp whose accesses at its time the release includes.
static inline LaneMask release_lanes(const Release *release, Moment moment) {
  if (moment.block != release->block) return 0;
  if (moment.time < release->block_before) return ALL_LANES;
  if (moment.warp != release->warp) return 0;
  if (moment.time < release->warp_before) return ALL_LANES;
  return moment.time < release->time ? release->lanes : 0;
}

static inline bool release_covers(const Release *release, Moment moment) {
  return has_lane(release_lanes(release, moment), moment.lane);
}

typedef uint64_t Knowledge;     // 0 knows nothing
typedef struct History History; // owns all the knowledge of a launch

History *history_create(void);
void history_destroy(History *history);
// It keeps only the last two million nodes. This is true once an answer needed an older one, and
// from then on an answer of "not known" can be wrong.
bool history_is_full(const History *history);

// All that follows needs this lock.
void history_lock(History *history);
void history_unlock(History *history);

Knowledge history_release(History *history, const Release *release, Knowledge known);
Knowledge history_join(History *history, Knowledge a, Knowledge b);

// A word of memory through which threads signal carries all that was released to it. `audience`
// tells apart what only one block may acquire there.
typedef struct {
  uint64_t address, audience;
} Signal;
// Sends a new release, which comes with what its threads knew.
void history_send(History *history, Signal signal, const Release *release, Knowledge known);
void history_pass_on(History *history, Signal signal, Knowledge released);
// If the signal carries anything, `last` gets the last release that was sent, unless it is NULL.
Knowledge history_receive(History *history, Signal signal, Release *last);
// Counts an update of the word, if one has been counted there or this one `begins`. Both return how
// many there have been.
uint64_t history_count(History *history, Signal signal, bool begins);
uint64_t history_counted(History *history, Signal signal);

// False if no release so far includes that time of any lane of the moment's warp.
bool history_may_cover(History *history, Moment moment);

typedef enum { ANSWER_NO, ANSWER_YES, ANSWER_UNSURE } Answer;
// Whether `known` includes the moment, and if so by which release. Only a brief search, which takes
// constant time, is ever unsure.
Answer history_find(History *history, Knowledge known, Moment moment, bool is_brief,
                    Release *found);
