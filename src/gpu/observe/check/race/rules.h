// What stripes and cells have in common: when two accesses conflict, how a race is logged, and when
// an access need not be kept. One is forgotten only in favour of others from the same site that
// race with all that it would, and make better examples. So neither the sites that are found to
// race nor their examples depend on the schedule.
#pragma once
#include "gpu/observe/check/race/detector.h"

// With fences, no number of concurrent accesses can stand for all others. A line's lists keep this
// many of a site's accesses to a byte, and the rest go to its crowds (crowds.h).
enum { MOST_PEERS = 4 };

// An access that is being added to one line.
typedef struct {
  Detector *detector;
  const Access *access;
  AccessKind kind;
  uint64_t line_position;
  LaneMask crowded; // its lanes for which the line's lists had no room
  bool knows_alike; // in a stripe: what other warps did comes before all its lanes, or none
} Arrival;

static inline Moment arrival_moment(const Arrival *arrival, unsigned lane) {
  return order_moment(&arrival->detector->order, arrival->access->actor.warp, lane);
}

static inline uint64_t arrival_line_address(const Arrival *arrival) {
  return arrival->access->region->address / LINE_BYTES * LINE_BYTES + arrival->line_position;
}

// Whether the two race if they overlap, and neither order nor equal values excuse them.
static inline bool arrival_conflicts(const Arrival *arrival, Earlier old, AccessKind old_kind) {
  if (old_kind == ACCESS_LOAD && arrival->kind == ACCESS_LOAD) return false;
  const Detector *detector = arrival->detector;
  const Site *a = &detector->sites[old.site], *b = &detector->sites[arrival->access->actor.site];
  return !b->is_atomic || !a->is_atomic ||
         (old.moment.block != detector->order.block &&
          (a->scope == SCOPE_BLOCK || b->scope == SCOPE_BLOCK));
}

// Those among `lanes` of `old` that do not come before `lane` of the arrival.
static inline LaneMask arrival_unordered(const Arrival *arrival, Moment old, LaneMask lanes,
                                         unsigned lane, Doubt doubt) {
  return order_unordered(&arrival->detector->order, old, lanes, arrival->access->actor.warp, lane,
                         doubt);
}

// Threads that wait for a lock have long histories and no order, and so has a crowd.
static inline Doubt arrival_doubt_of_peers(const Arrival *arrival, const Line *line, unsigned begin,
                                           unsigned end) {
  return (arrival->kind == ACCESS_LOAD && line->crowded_words & words_between(begin, end)) ||
                 arrival->detector->sites[arrival->access->actor.site].is_atomic
             ? DOUBT_NEVER_SEARCH
             : DOUBT_SAY_NO;
}

static inline const Race *arrival_known_race(const Arrival *arrival, uint32_t old_site) {
  const RaceList *found = &arrival->detector->log->found;
  uint32_t site = arrival->access->actor.site;
  if (!found->races.count) return NULL;
  return races_find(found, site < old_site ? site : old_site, site < old_site ? old_site : site);
}

// Whether a race with `old` at `offset` in the line could be news, given the `known` one or NULL.
static inline bool arrival_may_outdo(const Arrival *arrival, const Race *known, Moment old,
                                     int offset) {
  return !known || race_may_be_outdone(known, arrival->detector->order.block,
                                       distance_between(old, arrival_moment(arrival, 0)),
                                       arrival_line_address(arrival) + (uint64_t)offset);
}

// Those among `lanes` of `old`, which conflict with `lane` of the arrival, that race with it. Where
// their sites are known to race, a long search is not worth a better example.
LaneMask arrival_racing(const Arrival *arrival, Earlier old, LaneMask lanes, unsigned lane,
                        bool is_known);
// Logs that `lane` races with that one lane, at `offset` in the line.
void arrival_report(const Arrival *arrival, Earlier old, unsigned lane, int offset);

// ---- Witnesses ----
// Without a history, a *witness* is a kept access of the arrival's site to the same bytes, from
// another warp and preferred to it. Whoever races with the arrival races with a witness too, unless
// it is in the witness's *place* or stores its value. A place is a block, or a warp of the
// arrival's own block.

static inline bool is_witness(const Arrival *arrival, Moment old) {
  Moment own = arrival_moment(arrival, 0);
  return distance_between(old, own) != BETWEEN_LANES && moment_is_preferred(old, own);
}

static inline uint64_t place_of_witness(const Arrival *arrival, Moment old) {
  bool is_near = old.block == arrival->detector->order.block;
  return (uint64_t)old.block << 8 | (is_near ? old.warp : 0);
}

// Could one place and one value account for all the witnesses so far? The first has one of the two.
// A zeroed one has seen none.
typedef struct {
  unsigned count;
  uint64_t place, value;             // of the first
  uint64_t other_value, other_place; // of those from other places, and of those with other values
  bool has_other_value, has_other_place;
  bool place_fails, value_fails;
  bool is_near; // some are of the arrival's block
} Witnesses;

// `is_harmless` if nobody who stores that value would race with the arrival either.
void witnesses_add(Witnesses *all, const Arrival *arrival, Moment moment, uint64_t value,
                   bool is_harmless);
static inline bool witnesses_suffice(const Witnesses *all) {
  return all->place_fails && all->value_fails;
}

// The witnesses of these lanes suffice for any value. Spares their successors the effort.
void arrival_saturate(const Arrival *arrival, LaneMask lanes, bool is_near);

// The era of the region's lines. A piece of the heap that is used again has a new id, and no past.
static inline uint32_t detector_era(const Detector *detector, const Region *region) {
  return region->kind == REGION_SHARED ? detector->shared_era
                                       : detector->launch_era + (uint32_t)region->id * 0x9e3779b1U;
}

static inline ByteMask bytes_between(unsigned begin, unsigned end) {
  return ~(ByteMask)0 >> (LINE_BYTES - (end - begin)) << begin;
}

// Whether accesses like the arrival were found redundant on all these bytes.
static inline bool arrival_is_saturated(const Arrival *arrival, unsigned begin, unsigned end) {
  const Detector *detector = arrival->detector;
  if (!detector->log->saturations) return false;
  uint32_t site = arrival->access->actor.site;
  uint64_t address = arrival_line_address(arrival);
  const Saturation *known = race_log_saturation(detector->log, site, address);
  if (known->line_address != address || known->site != site ||
      known->era != detector_era(detector, arrival->access->region))
    return false;
  ByteMask full = detector->order.block >= known->first_block ? known->by_blocks : 0;
  if (known->shared_era == detector->shared_era &&
      !moment_is_preferred(arrival_moment(arrival, 0), known->first_moment))
    full |= known->by_warps;
  return !(bytes_between(begin, end) & ~full);
}
