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

// Whether the block's last atomic on the word at `offset` is older than `old`.
static bool follows_ticket(const Line *line, uint32_t block, const Stripe *old, int offset) {
  const Stripe *ticket = NULL;
  FOR_EACH_STRIPE (other, line) {
    if (other->access == ACCESS_ATOMIC && other->block == block &&
        lanes_between(other, offset, offset))
      ticket = other;
  }
  return ticket && ticket < old;
}

// The lanes of `old` that race with one lane of the new stripe.
static LaneMask racing_with(const Arrival *arrival, const Line *line, const Stripe *stripe,
                            unsigned lane, const Stripe *old) {
  int offset = stripe_offset(stripe, lane);
  Earlier earlier = earlier_of(old, 0);
  LaneMask racing = lanes_touching(old, offset, stripe->bytes);
  if (old->access == ACCESS_STORE && stripe->access == ACCESS_STORE)
    racing = storing_otherwise(stripe, lane, old, racing);
  racing =
      arrival_unordered(arrival, earlier.moment, racing, lane, arrival_doubt(arrival, old->site));
  bool was_observed = racing && arrival_may_have_observed(arrival, earlier, lane) &&
                      !follows_ticket(line, stripe->block, old, offset);
  return was_observed ? 0 : racing;
}

static void find_races(Arrival *arrival, const Line *line, const Stripe *stripe,
                       const Stripe *old) {
  LaneMask racers = lanes_meeting(stripe, old, old->lanes);
  bool both_store = old->access == ACCESS_STORE && stripe->access == ACCESS_STORE;
  if (both_store && old->bytes == stripe->bytes) racers = changed_lanes(stripe, old, racers);
  bool all_race = are_strangers(arrival, stripe, old) && !arrival->detector->order.history &&
                  (!both_store || old->bytes == stripe->bytes);
  LaneMask examples = 0;
  FOR_EACH_LANE (lane, racers) {
    if (examples && all_race) break;
    LaneMask racing = racing_with(arrival, line, stripe, lane, old);
    if (!racing) racers ^= lane_bit(lane);
    if (!examples) examples = racing;
  }
  if (!racers) return;
  int offset = stripe_offset(stripe, first_lane(racers)),
      old_offset = stripe_offset(old, first_lane(examples));
  arrival_report(arrival, earlier_of(old, first_lane(examples)), racers,
                 offset > old_offset ? offset : old_offset);
}

// Those among `lanes` of a stripe of the same site that come before one of the `new_lanes`, at its
// place.
static LaneMask preceding(const Arrival *arrival, const Stripe *stripe, LaneMask new_lanes,
                          const Stripe *old, LaneMask lanes) {
  if (is_repeat_of(stripe, old)) return lanes & new_lanes;
  if (is_settled(arrival, stripe, old)) return lanes & lanes_meeting(old, stripe, new_lanes);
  if (are_strangers(arrival, stripe, old)) return 0;
  LaneMask found = 0;
  if (is_same_warp(old, stripe) && !old->stride && !stripe->stride) found = lanes & new_lanes;
  FOR_EACH_LANE (lane, lanes_meeting(stripe, old, lanes & ~found) & new_lanes) {
    int offset = stripe_offset(stripe, lane);
    LaneMask there = lanes & ~found & lanes_between(old, offset, offset);
    found |= there & ~arrival_unordered(arrival, stripe_moment(old, 0), there, lane, DOUBT_SAY_NO);
  }
  return found;
}

// Drops the lanes that the new stripe stands in for. Of a site's stores to one place, the last with
// another value stays: whoever stores the newest value races only with that one.
static void supersede(const Arrival *arrival, const Line *line, const Stripe *stripe, Stripe *old) {
  LaneMask before = preceding(arrival, stripe, stripe->lanes, old, old->lanes & ~old->overwritten);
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
                                              older->lanes & older->overwritten);
}

static bool is_peer(const Stripe *stripe, const Stripe *old) {
  return old->site == stripe->site && overlap(old, stripe);
}

static LaneMask lanes_with_most_witnesses(const Line *line, const Stripe *stripe) {
  LaneMask full = 0;
  uint8_t witnesses[WARP_SIZE] = {0};
  FOR_EACH_STRIPE (old, line)
    if (is_peer(stripe, old))
      FOR_EACH_LANE (lane, lanes_meeting(stripe, old, old->lanes) & ~full)
        if (++witnesses[lane] == MOST_WITNESSES) full |= lane_bit(lane);
  return full;
}

static LaneMask lanes_with_two_witnesses(const Arrival *arrival, const Line *line,
                                         const Stripe *stripe) {
  struct {
    Moment moment;
    LaneMask lanes;
  } firsts[WARP_SIZE];
  unsigned count = 0;
  LaneMask seen = 0, redundant[2] = {0}; // between warps, and between blocks
  FOR_EACH_STRIPE (old, line) {
    if (!is_peer(stripe, old)) continue;
    LaneMask lanes = lanes_meeting(stripe, old, old->lanes);
    Moment moment = stripe_moment(old, 0);
    for (unsigned i = 0; i < count; i++)
      if (witnesses_suffice(arrival, firsts[i].moment, moment))
        redundant[firsts[i].moment.block != moment.block] |= firsts[i].lanes & lanes;
    if (!(lanes & ~seen)) continue;
    firsts[count].moment = moment;
    firsts[count++].lanes = lanes & ~seen;
    seen |= lanes;
  }
  if (redundant[1]) arrival_note_redundant(arrival, redundant[1], true);
  if (redundant[0] & ~redundant[1])
    arrival_note_redundant(arrival, redundant[0] & ~redundant[1], false);
  return redundant[0] | redundant[1];
}

LaneMask stripes_meet(Arrival *arrival, Line *line, const Stripe *stripe) {
  unsigned peers = 0;
  bool has_empty = false;
  FOR_EACH_STRIPE (old, line) {
    if (!overlap(old, stripe)) continue;
    if (arrival_conflicts(arrival, earlier_of(old, 0), old->access) &&
        !is_settled(arrival, stripe, old) && !is_repeat_of(stripe, old))
      find_races(arrival, line, stripe, old);
    if (old->site != stripe->site) continue;
    supersede(arrival, line, stripe, old);
    has_empty |= !old->lanes || old->overwritten;
    peers += old->lanes && !is_repeat_of(stripe, old);
  }
  if (has_empty) line_compact(line);
  if (arrival->detector->order.history)
    return stripe->lanes & ~(peers >= MOST_WITNESSES ? lanes_with_most_witnesses(line, stripe) : 0);
  return stripe->lanes & ~(peers ? lanes_with_two_witnesses(arrival, line, stripe) : 0);
}
