// Most pairs of stripes have the same shape, and are then compared with all lanes at once.
#include "gpu/observe/check/race/stripes.h"

#include <string.h>

static bool overlap(const Stripe *a, const Stripe *b) {
  return a->begin < b->end && b->begin < a->end;
}

// Each lane of one touches the bytes of at most one lane of the other.
static bool is_parallel(const Stripe *a, const Stripe *b) {
  return a->stride == b->stride && a->bytes == b->bytes && a->stride;
}

static bool is_same_warp(const Stripe *a, const Stripe *b) {
  return a->block == b->block && a->warp == b->warp;
}

// The same threads touch the same bytes, as in a loop that adds to `out[i]`.
static inline bool is_repeat_of(const Stripe *stripe, const Stripe *old) {
  return is_parallel(old, stripe) && old->origin == stripe->origin && is_same_warp(old, stripe);
}

static Earlier earlier_of(const Stripe *stripe, unsigned lane) {
  return (Earlier){stripe_moment(stripe, lane), stripe->site};
}

// The lanes of `stripe` that touch a byte of one of these lanes of `other`.
static LaneMask lanes_meeting(const Stripe *stripe, const Stripe *other, LaneMask lanes) {
  if (!lanes) return 0;
  if (!other->stride) return lanes_touching(stripe, other->origin, other->bytes);
  if (is_parallel(stripe, other)) {
    int gap = other->origin - stripe->origin, shift = gap ? gap / stripe->stride : 0;
    if (shift * stripe->stride != gap || abs(shift) >= WARP_SIZE) return 0; // all are aligned
    return stripe->lanes & (shift < 0 ? lanes >> -shift : lanes << shift);
  }
  if (!stripe->stride)
    return lanes_touching(other, stripe->origin, stripe->bytes) & lanes ? stripe->lanes : 0;
  LaneMask met = 0;
  if (count_lanes(lanes) <= count_lanes(stripe->lanes))
    FOR_EACH_LANE (lane, lanes)
      met |= lanes_touching(stripe, stripe_offset(other, lane), other->bytes);
  else
    FOR_EACH_LANE (lane, stripe->lanes)
      if (lanes_touching(other, stripe_offset(stripe, lane), stripe->bytes) & lanes)
        met |= lane_bit(lane);
  return met;
}

static bool is_settled(const Arrival *arrival, const Stripe *stripe, const Stripe *old) {
  return order_is_settled(&arrival->detector->order, stripe->warp, old->block, old->warp,
                          old->time);
}

// Of two that are neither settled nor a repeat: no lane is ordered with one that it meets.
static bool are_strangers(const Arrival *arrival, const Stripe *stripe, const Stripe *old) {
  return order_is_simple(&arrival->detector->order, stripe->warp, old->block, old->warp) &&
         (!is_same_warp(old, stripe) || is_parallel(old, stripe));
}

// Of the lanes of an older store that overlap `lane` of a new one, those with another value.
static LaneMask storing_otherwise(const Stripe *stripe, unsigned lane, const Stripe *old,
                                  LaneMask lanes) {
  int begin = stripe_offset(stripe, lane), end = begin + stripe->bytes;
  FOR_EACH_LANE (other, lanes) {
    int from = stripe_offset(old, other), to = from + old->bytes;
    if (from < begin) from = begin;
    size_t bytes = (size_t)((to < end ? to : end) - from);
    if (!memcmp(stripe_value(stripe, from), stripe_value(old, from), bytes))
      lanes ^= lane_bit(other);
  }
  return lanes;
}

// Those among `lanes` that store another value than `old`, which has the same size, at their place.
static LaneMask changed_lanes(const Stripe *stripe, const Stripe *old, LaneMask lanes) {
  LaneMask changed = 0;
  FOR_EACH_LANE (lane, lanes) {
    int offset = stripe_offset(stripe, lane);
    const uint8_t *now = stripe_value(stripe, offset), *then = stripe_value(old, offset);
    // With a constant size, the comparison is no call.
    if (stripe->bytes == 4 ? memcmp(now, then, 4) != 0 : memcmp(now, then, stripe->bytes) != 0)
      changed |= lane_bit(lane);
  }
  return changed;
}

LaneMask stripes_conflicting_lanes(const Stripe *stripe, const Stripe *old) {
  LaneMask lanes = lanes_meeting(stripe, old, old->lanes);
  bool both_store = old->access == ACCESS_STORE && stripe->access == ACCESS_STORE;
  return both_store && old->bytes == stripe->bytes ? changed_lanes(stripe, old, lanes) : lanes;
}

// False if there is none.
static bool find_lanes_race(const Arrival *arrival, const Stripe *stripe, unsigned lane,
                            const Stripe *old, bool is_known) {
  int offset = stripe_offset(stripe, lane);
  LaneMask racing = lanes_touching(old, offset, stripe->bytes);
  if (old->access == ACCESS_STORE && stripe->access == ACCESS_STORE)
    racing = storing_otherwise(stripe, lane, old, racing);
  racing = arrival_racing(arrival, earlier_of(old, 0), racing, lane, is_known);
  if (!racing) return false;
  unsigned lowest = old->stride < 0 ? last_lane(racing) : first_lane(racing);
  int old_offset = stripe_offset(old, lowest);
  arrival_report(arrival, earlier_of(old, lowest), lane, offset > old_offset ? offset : old_offset);
  return true;
}

void stripes_find_races(const Arrival *arrival, const Stripe *stripe, const Stripe *old) {
  if (!arrival_conflicts(arrival, earlier_of(old, 0), old->access) ||
      is_settled(arrival, stripe, old) || is_repeat_of(stripe, old))
    return;
  const Race *known = arrival_known_race(arrival, old->site);
  Moment moment = stripe_moment(old, 0);
  if (!arrival_may_outdo(arrival, known, moment, stripe->begin)) return;
  LaneMask lanes = stripes_conflicting_lanes(stripe, old);
  if (lanes && arrival->knows_alike && !is_same_warp(old, stripe) &&
      !arrival_unordered(arrival, moment, lanes_meeting(old, stripe, lanes), first_lane(lanes),
                         known ? DOUBT_SAY_YES : DOUBT_SEARCH))
    return;
  FOR_EACH_LANE (lane, lanes) {
    if (!arrival_may_outdo(arrival, known, moment, stripe_offset(stripe, lane)) ||
        !find_lanes_race(arrival, stripe, lane, old, known))
      continue;
    if (stripe->stride >= 0 && !is_same_warp(old, stripe)) return; // the rest are no better
    known = arrival_known_race(arrival, old->site);
  }
}

// Those among `lanes` of a stripe of the same site that come before one of the `new_lanes`, at its
// place.
static LaneMask preceding(const Arrival *arrival, const Stripe *stripe, LaneMask new_lanes,
                          const Stripe *old, LaneMask lanes, Doubt doubt) {
  if (is_repeat_of(stripe, old)) return lanes & new_lanes;
  if (is_settled(arrival, stripe, old)) return lanes & lanes_meeting(old, stripe, new_lanes);
  if (are_strangers(arrival, stripe, old)) return 0;
  if (arrival->knows_alike && !is_same_warp(old, stripe)) {
    lanes &= lanes_meeting(old, stripe, new_lanes);
    return lanes &
           ~arrival_unordered(arrival, stripe_moment(old, 0), lanes, first_lane(new_lanes), doubt);
  }
  LaneMask found = 0;
  if (is_same_warp(old, stripe) && !old->stride && !stripe->stride && old->origin == stripe->origin)
    found = lanes & new_lanes;
  FOR_EACH_LANE (lane, lanes_meeting(stripe, old, lanes & ~found) & new_lanes) {
    int offset = stripe_offset(stripe, lane);
    LaneMask there = lanes & ~found & lanes_between(old, offset, offset);
    found |= there & ~arrival_unordered(arrival, stripe_moment(old, 0), there, lane, doubt);
  }
  return found;
}

LaneMask stripes_preceding_lanes(const Arrival *arrival, const Stripe *stripe, const Stripe *old) {
  return preceding(arrival, stripe, stripe->lanes, old, old->lanes, DOUBT_SAY_NO);
}

// Drops the lanes that the new stripe stands in for. Of a site's stores to one place, the last with
// another value stays: whoever stores the newest value races only with that one.
static void supersede(const Arrival *arrival, const Line *line, const Stripe *stripe, Stripe *old) {
  Doubt doubt = arrival_doubt_of_peers(arrival, line, stripe->begin, stripe->end);
  LaneMask before =
      preceding(arrival, stripe, stripe->lanes, old, old->lanes & ~old->overwritten, doubt);
  if (!before) return;
  LaneMask changing = stripe->access == ACCESS_STORE
                          ? changed_lanes(stripe, old, lanes_meeting(stripe, old, before))
                          : 0;
  LaneMask changed = before & lanes_meeting(old, stripe, changing);
  old->overwritten |= (PackedLanes)changed;
  old->lanes &= (PackedLanes)(~before | changed);
  for (Stripe *older = line_at(line, 0); changing && older < old; older = stripe_after(older))
    if (older->site == old->site && older->overwritten && overlap(older, stripe))
      older->lanes &= (PackedLanes)~preceding(arrival, stripe, changing, older,
                                              older->lanes & older->overwritten, doubt);
}

static bool is_peer(const Stripe *stripe, const Stripe *old) {
  return old->site == stripe->site && overlap(old, stripe);
}

static LaneMask lanes_with_most_peers(const Line *line, const Stripe *stripe) {
  LaneMask with[MOST_PEERS] = {0}; // more than so many
  FOR_EACH_STRIPE (old, line) {
    if (!is_peer(stripe, old)) continue;
    LaneMask lanes = lanes_meeting(stripe, old, old->lanes & ~old->overwritten);
    for (int i = MOST_PEERS; i-- > 0;) with[i] |= lanes & (i ? with[i - 1] : ALL_LANES);
  }
  return with[MOST_PEERS - 1];
}

// Without values to tell apart, witnesses from two places suffice.
static LaneMask witnessed_reads(const Arrival *arrival, const Line *line, const Stripe *stripe) {
  struct {
    Moment moment;
    LaneMask lanes;
  } firsts[WARP_SIZE];
  unsigned count = 0;
  LaneMask seen = 0, redundant[2] = {0}; // by whether a witness is near
  FOR_EACH_STRIPE (old, line) {
    Moment moment = stripe_moment(old, 0);
    if (!is_peer(stripe, old) || !is_witness(arrival, moment)) continue;
    LaneMask lanes = lanes_meeting(stripe, old, old->lanes);
    for (unsigned i = 0; i < count; i++)
      if (place_of_witness(arrival, firsts[i].moment) != place_of_witness(arrival, moment))
        redundant[firsts[i].moment.block == stripe->block || moment.block == stripe->block] |=
            firsts[i].lanes & lanes;
    if (!(lanes & ~seen)) continue;
    firsts[count].moment = moment;
    firsts[count++].lanes = lanes & ~seen;
    seen |= lanes;
  }
  if (redundant[false]) arrival_saturate(arrival, redundant[false], false);
  if (redundant[true] & ~redundant[false])
    arrival_saturate(arrival, redundant[true] & ~redundant[false], true);
  return redundant[false] | redundant[true];
}

static uint64_t value_at(const Stripe *stripe, int offset) {
  return hash_bytes(0, stripe_value(stripe, offset), stripe->bytes);
}

static LaneMask witnessed_stores(const Arrival *arrival, const Line *line, const Stripe *stripe) {
  LaneMask redundant = 0;
  FOR_EACH_LANE (lane, stripe->stride ? stripe->lanes : lane_bit(first_lane(stripe->lanes))) {
    int offset = stripe_offset(stripe, lane);
    uint64_t own = value_at(stripe, offset);
    Witnesses for_own = {0}, for_any = {0};
    FOR_EACH_STRIPE (old, line) {
      Moment moment = stripe_moment(old, 0);
      if (old->site != stripe->site || offset < old->begin || offset >= old->end ||
          !is_witness(arrival, moment) || !lanes_between(old, offset, offset))
        continue;
      uint64_t value = value_at(old, offset);
      witnesses_add(&for_own, arrival, moment, value, value == own);
      witnesses_add(&for_any, arrival, moment, value, false);
      if (witnesses_suffice(&for_any)) break;
    }
    if (witnesses_suffice(&for_any)) arrival_saturate(arrival, lane_bit(lane), for_any.is_near);
    if (witnesses_suffice(&for_own)) redundant |= stripe->stride ? lane_bit(lane) : stripe->lanes;
  }
  return redundant;
}

LaneMask stripes_meet(Arrival *arrival, Line *line, const Stripe *stripe) {
  unsigned peers = 0;
  bool has_empty = false;
  FOR_EACH_STRIPE (old, line) {
    if (!overlap(old, stripe)) continue;
    stripes_find_races(arrival, stripe, old);
    if (old->site != stripe->site) continue;
    supersede(arrival, line, stripe, old);
    has_empty |= !old->lanes || old->overwritten;
    peers += old->lanes && !is_repeat_of(stripe, old);
  }
  if (has_empty) line_compact(line);
  if (arrival->detector->order.history) {
    arrival->crowded = peers >= MOST_PEERS ? lanes_with_most_peers(line, stripe) : 0;
    return stripe->lanes & ~arrival->crowded;
  }
  if (peers < 2) return stripe->lanes;
  return stripe->lanes & ~(stripe->access == ACCESS_STORE ? witnessed_stores(arrival, line, stripe)
                                                          : witnessed_reads(arrival, line, stripe));
}
