// A stripe is forgotten only in favour of others from the same site that race with all that it
// would, so which sites are found to race does not depend on the schedule.
#include "gpu/observe/check/race/arrival.h"

#include <string.h>

// With fences, no number of concurrent accesses can stand for all others; this many are kept.
enum { MOST_WITNESSES = 32 };

static bool is_atomic(const Site *site, const Region *region) {
  return site->order > (region->kind == REGION_SHARED ? ORDER_VOLATILE : ORDER_WEAK);
}

// Each lane of one touches the bytes of the same lane of the other, and no other lane's.
static bool is_aligned_with(const Stripe *a, const Stripe *b) {
  return a->stride == b->stride && a->origin == b->origin && a->bytes == b->bytes && a->stride;
}

static bool is_same_warp(const Stripe *a, const Stripe *b) {
  return a->block == b->block && a->warp == b->warp;
}

// The same threads touch the same bytes, as in a loop that adds to `out[i]`.
static inline bool is_repeat_of(const Stripe *stripe, const Stripe *old) {
  return is_aligned_with(old, stripe) && is_same_warp(old, stripe);
}

static Moment moment_of(const Stripe *stripe, unsigned lane) {
  return (Moment){stripe->block, stripe->time, stripe->warp, (uint8_t)lane};
}

// The lanes among `lanes` of `old` that do not come before `lane` of the new stripe.
static LaneMask unordered(Arrival *arrival, const Stripe *old, LaneMask lanes, unsigned lane) {
  BlockOrder *order = &arrival->detector->order;
  if (order_is_settled(order, arrival->stripe->warp, old->block, old->warp, old->time)) return 0;
  if (!order->history ||
      (count_lanes(lanes) > 1 && !history_may_cover(order->history, moment_of(old, 0)))) {
    if (!is_same_warp(old, arrival->stripe)) return lanes;
    if (!order->warps[old->warp].has_partial) return lanes & ~lane_bit(lane);
  }
  FOR_EACH_LANE (other, lanes) {
    if (order_precedes(order, moment_of(old, other), arrival->stripe->warp, lane))
      lanes ^= lane_bit(other);
  }
  return lanes;
}

static void report(Arrival *arrival, const Stripe *old, unsigned old_lane, unsigned lane,
                   uint64_t count) {
  const Stripe *stripe = arrival->stripe;
  const Region *region = arrival->access->region;
  BlockOrder *order = &arrival->detector->order;
  if (order->history && history_is_full(order->history)) return;
  int offset = stripe_offset(stripe, lane), old_offset = stripe_offset(old, old_lane);
  Race race = {
      .distance = old->block != stripe->block ? BETWEEN_BLOCKS
                  : old->warp != stripe->warp ? BETWEEN_WARPS
                                              : BETWEEN_LANES,
      .lacks_acquire = order->history &&
                       order_lacks_acquire(order, moment_of(old, old_lane), stripe->warp, lane),
      .region = region_description(region),
      .offset = arrival->line_position + (uint64_t)(offset > old_offset ? offset : old_offset) -
                shadow_position(region, 0),
      .count = count};
  bool swaps = old->site > stripe->site;
  race.ends[swaps] = (Actor){old->block, old->warp, lane_bit(old_lane), old->site};
  race.ends[!swaps] = (Actor){stripe->block, stripe->warp, lane_bit(lane), stripe->site};
  arrival->race = races_add(&arrival->detector->log->races, &race);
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

static bool may_conflict(const Arrival *arrival, const Stripe *old) {
  const Stripe *stripe = arrival->stripe;
  if (old->access == ACCESS_LOAD && stripe->access == ACCESS_LOAD) return false;
  if (order_is_settled(&arrival->detector->order, stripe->warp, old->block, old->warp, old->time) ||
      is_repeat_of(stripe, old))
    return false;
  const Site *a = &arrival->detector->sites[old->site],
             *b = &arrival->detector->sites[stripe->site];
  return !is_atomic(a, arrival->access->region) || !is_atomic(b, arrival->access->region) ||
         (old->block != stripe->block && (a->scope == SCOPE_BLOCK || b->scope == SCOPE_BLOCK));
}

// Whether the block's last atomic on the word at `offset` is older than `old`.
static bool follows_ticket(const Arrival *arrival, const Line *line, const Stripe *old,
                           int offset) {
  const Stripe *ticket = NULL;
  FOR_EACH_STRIPE (other, line) {
    if (other->access == ACCESS_ATOMIC && other->block == arrival->stripe->block &&
        lanes_between(other, offset, offset))
      ticket = other;
  }
  return ticket && ticket < old;
}

// Whether `old` is another block's atomic, whose update is in a ticket that this thread holds.
static bool was_observed(const Arrival *arrival, const Line *line, const Stripe *old,
                         unsigned lane) {
  const BlockOrder *order = &arrival->detector->order;
  const Access *access = arrival->access;
  return order->history && old->access == ACCESS_ATOMIC && old->block != order->block &&
         arrival->detector->sites[old->site].scope == SCOPE_DEVICE &&
         arrival->stripe->access != ACCESS_ATOMIC && old->bytes == access->bytes &&
         order_holds_ticket(order, access->region->address + access_offset(access, lane),
                            access->actor.warp, lane) &&
         !follows_ticket(arrival, line, old, stripe_offset(arrival->stripe, lane));
}

static void find_races(Arrival *arrival, const Line *line, const Stripe *old) {
  const Stripe *stripe = arrival->stripe;
  LaneMask racers = 0;
  unsigned old_example = 0;
  FOR_EACH_LANE (lane, stripe->lanes) {
    LaneMask racing = lanes_touching(old, stripe_offset(stripe, lane), stripe->bytes);
    if (racing && old->access == ACCESS_STORE && stripe->access == ACCESS_STORE)
      racing = storing_otherwise(stripe, lane, old, racing);
    if (racing) racing = unordered(arrival, old, racing, lane);
    if (!racing || was_observed(arrival, line, old, lane)) continue;
    if (!racers) old_example = first_lane(racing);
    racers |= lane_bit(lane);
  }
  if (racers)
    report(arrival, old, old_example, first_lane(racers), count_lanes(racers & ~arrival->counted));
  arrival->counted |= racers;
  if (stripe->access != ACCESS_STORE || old->site == stripe->site) arrival->racing_alike |= racers;
}

static bool overlap(const Stripe *a, const Stripe *b) {
  return a->begin < b->end && b->begin < a->end;
}

// Those among `lanes` of a stripe of the same site that come before one of the `new_lanes`, at its
// place.
static LaneMask preceding(Arrival *arrival, const Stripe *old, LaneMask lanes, LaneMask new_lanes) {
  const Stripe *stripe = arrival->stripe;
  if (is_repeat_of(stripe, old)) return lanes & new_lanes;
  LaneMask found = 0;
  FOR_EACH_LANE (lane, new_lanes) {
    int offset = stripe_offset(stripe, lane);
    LaneMask there = lanes & ~found & lanes_between(old, offset, offset);
    if (there) found |= there & ~unordered(arrival, old, there, lane);
  }
  return found;
}

// Those among `lanes` of a repeated store that have another value this time.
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

// Drops the lanes that the new stripe stands in for. Of a site's stores to one place, the last with
// another value stays: whoever stores the newest value races only with that one.
static void supersede(Arrival *arrival, const Line *line, Stripe *old) {
  const Stripe *stripe = arrival->stripe;
  bool stores = stripe->access == ACCESS_STORE;
  LaneMask changing = 0, one_by_one = old->lanes & ~old->overwritten ? stripe->lanes : 0;
  if (is_repeat_of(stripe, old)) {
    LaneMask before = old->lanes & ~old->overwritten & stripe->lanes;
    changing = stores ? changed_lanes(stripe, old, before) : 0;
    old->overwritten |= (PackedLanes)changing;
    old->lanes &= (PackedLanes)(~before | changing);
    one_by_one = 0;
  }
  FOR_EACH_LANE (lane, one_by_one) {
    LaneMask before = preceding(arrival, old, old->lanes & ~old->overwritten, lane_bit(lane));
    if (before && stores && storing_otherwise(stripe, lane, old, lane_bit(first_lane(before)))) {
      old->overwritten |= (PackedLanes)before;
      changing |= lane_bit(lane);
    } else {
      old->lanes &= (PackedLanes)~before;
    }
  }
  for (Stripe *older = line_at(line, 0); changing && older < old; older = stripe_after(older))
    if (older->site == old->site && older->overwritten && overlap(older, stripe))
      older->lanes &=
          (PackedLanes)(~preceding(arrival, older, older->lanes & older->overwritten, changing));
}

// The lanes of the new stripe that `old`, from the same site, has the bytes of.
static LaneMask witnessed_by(const Stripe *stripe, const Stripe *old) {
  LaneMask lanes = 0;
  if (is_aligned_with(old, stripe)) return stripe->lanes & old->lanes;
  if (!old->stride) return lanes_between(stripe, old->origin, old->origin);
  FOR_EACH_LANE (lane, old->lanes) {
    lanes |= lanes_between(stripe, stripe_offset(old, lane), stripe_offset(old, lane));
  }
  return lanes;
}

// Whoever races with the new access also races with one of two like it from different blocks, or
// from different warps of its own block since the last barrier.
static LaneMask redundant_lanes(const Arrival *arrival, const Line *line) {
  const Stripe *stripe = arrival->stripe;
  LaneMask redundant = 0, seen = 0;
  const Stripe *first[WARP_SIZE];
  uint8_t witnesses[WARP_SIZE] = {0};
  FOR_EACH_STRIPE (old, line) {
    if (old->site != stripe->site || !old->lanes || !overlap(old, stripe)) continue;
    FOR_EACH_LANE (lane, witnessed_by(stripe, old) & ~redundant) {
      if (!has_lane(seen, lane)) first[lane] = old;
      seen |= lane_bit(lane);
      bool apart = first[lane]->block != old->block ||
                   (old->block == stripe->block && first[lane]->warp != old->warp);
      if (arrival->detector->order.history ? ++witnesses[lane] >= MOST_WITNESSES : apart)
        redundant |= lane_bit(lane);
      if (first[lane]->block != old->block && !arrival->detector->order.history &&
          has_lane(arrival->racing_alike, lane))
        race_log_add_hot_spot(arrival->detector->log, arrival->access, lane, arrival->race);
    }
  }
  return redundant;
}

LaneMask arrival_meet_line(Arrival *arrival, Line *line) {
  const Stripe *stripe = arrival->stripe;
  bool has_peers = false, has_site = false;
  FOR_EACH_STRIPE (old, line) {
    if (!overlap(old, stripe)) continue;
    if (may_conflict(arrival, old)) find_races(arrival, line, old);
    if (old->site != stripe->site) continue;
    supersede(arrival, line, old);
    has_site = true;
    has_peers |= old->lanes && !is_same_warp(old, stripe);
  }
  if (has_site) line_compact(line);
  return stripe->lanes & ~(has_peers ? redundant_lanes(arrival, line) : 0);
}
