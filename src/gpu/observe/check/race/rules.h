// What stripes and cells have in common: when two accesses conflict, how a race is logged, and when
// an access need not be kept. One is forgotten only in favour of others from the same site that
// race with all that it would, so which sites are found to race does not depend on the schedule.
#pragma once
#include "gpu/observe/check/race/detector.h"

// With fences, no number of concurrent accesses can stand for all others; this many are kept.
enum { MOST_WITNESSES = 32 };

// An access that is being added to one line.
typedef struct {
  Detector *detector;
  const Access *access;
  AccessKind kind;
  uint64_t line_position;
  LaneMask counted; // its lanes that were found to race
  // Those that can stand for all of their site: a store must race with itself.
  LaneMask racing_alike;
  size_t race; // the last that it was in
} Arrival;

// An access in the shadow. The moment's lane is set only where one lane is meant.
typedef struct {
  Moment moment;
  uint32_t site;
} Earlier;

static inline bool site_is_atomic(const Site *site, const Region *region) {
  return site->order > (region->kind == REGION_SHARED ? ORDER_VOLATILE : ORDER_WEAK);
}

// Whether the two race if they overlap, and neither order nor equal values excuse them.
static inline bool arrival_conflicts(const Arrival *arrival, Earlier old, AccessKind old_kind) {
  if (old_kind == ACCESS_LOAD && arrival->kind == ACCESS_LOAD) return false;
  const Detector *detector = arrival->detector;
  const Region *region = arrival->access->region;
  const Site *a = &detector->sites[old.site], *b = &detector->sites[arrival->access->actor.site];
  return !site_is_atomic(b, region) || !site_is_atomic(a, region) ||
         (old.moment.block != detector->order.block &&
          (a->scope == SCOPE_BLOCK || b->scope == SCOPE_BLOCK));
}

// Those among `lanes` of `old` that do not come before `lane` of the arrival.
static inline LaneMask arrival_unordered(const Arrival *arrival, Moment old, LaneMask lanes,
                                         unsigned lane, Doubt doubt) {
  return order_unordered(&arrival->detector->order, old, lanes, arrival->access->actor.warp, lane,
                         doubt);
}

static inline Race *arrival_known_race(const Arrival *arrival, uint32_t old_site) {
  const RaceList *found = &arrival->detector->log->found;
  uint32_t site = arrival->access->actor.site;
  if (!found->races.count) return NULL;
  return races_find(found, site < old_site ? site : old_site, site < old_site ? old_site : site);
}

// How hard to try before calling the two a race. Sites that are known to race are only counted.
static inline Doubt arrival_doubt(const Arrival *arrival, uint32_t old_site) {
  bool is_known = arrival->detector->order.history && arrival_known_race(arrival, old_site);
  return is_known ? DOUBT_SAY_YES : DOUBT_SEARCH;
}

// Whether `old` is another block's atomic, whose update may be in a ticket that `lane` holds. It
// is, unless the last atomic of the lane's own block on that word is older.
bool arrival_may_have_observed(const Arrival *arrival, Earlier old, unsigned lane);

// Logs that `racers` race with that access. The example is the first of them, at `offset` in the
// line.
void arrival_report(Arrival *arrival, Earlier old, LaneMask racers, int offset);

// Whoever races with an access also races with one of two like it from different blocks, or from
// different warps of its own block since the last barrier. That holds only without a history.
static inline bool witnesses_suffice(const Arrival *arrival, Moment a, Moment b) {
  return a.block != b.block || (a.block == arrival->detector->order.block && a.warp != b.warp);
}

// These lanes are not kept, because two witnesses suffice. Spares their successors the effort.
void arrival_note_redundant(const Arrival *arrival, LaneMask lanes, bool between_blocks);

// The era of the region's lines. A piece of the heap that is used again has a new id, and no past.
static inline uint32_t detector_era(const Detector *detector, const Region *region) {
  return region->kind == REGION_SHARED ? detector->shared_era
                                       : detector->launch_era + (uint32_t)region->id * 0x9e3779b1U;
}

static inline ByteMask bytes_between(unsigned begin, unsigned end) {
  return ~(ByteMask)0 >> (LINE_BYTES - (end - begin)) << begin;
}

static inline uint64_t arrival_line_address(const Arrival *arrival) {
  return arrival->access->region->address / LINE_BYTES * LINE_BYTES + arrival->line_position;
}

// Whether the arrival is a load, and loads like it were found redundant on all these bytes.
static inline bool arrival_is_saturated(const Arrival *arrival, unsigned begin, unsigned end) {
  const Detector *detector = arrival->detector;
  const RaceLog *log = detector->log;
  if (arrival->kind != ACCESS_LOAD || !log->saturations) return false;
  uint32_t site = arrival->access->actor.site;
  uint64_t address = arrival_line_address(arrival);
  const Saturation *known = &log->saturations[race_log_hash(site, address, SATURATION_BITS)];
  if (known->line_address != address || known->site != site ||
      known->era != detector_era(detector, arrival->access->region) ||
      known->race_count != log->found.races.count)
    return false;
  ByteMask full = known->shared_era == detector->shared_era ? known->by_warps : known->by_blocks;
  return !(bytes_between(begin, end) & ~full);
}
