// A stripe is forgotten only in favour of others from the same site that race with all that it
// would, so which sites are found to race does not depend on the schedule.
#include "observe/check/race/detector.h"

#include <sched.h>
#include <string.h>

#include "observe/check/race/shadow.h"

// With fences, no number of concurrent accesses can stand for all others; this many are kept.
enum { MOST_WITNESSES = 32 };
enum { HOT_SPOT_BITS = 12 };

static bool is_atomic(const Site *site, const Region *region) {
  return site->order > (region->kind == REGION_SHARED ? ORDER_VOLATILE : ORDER_WEAK);
}

static bool can_race(const Launch *launch, const Site *site, const Region *region) {
  if (region->kind == REGION_SHARED) return !site->alone_in_shared;
  return region->kind != REGION_LOCAL && launch_may_write(launch, region) &&
         launch_may_access_plainly(launch, region);
}

bool race_wants_access(const Launch *launch, const Site *site, const Region *region) {
  return can_race(launch, site, region) ||
         (site->order != ORDER_WEAK && kernel_info(launch->kernel)->has_fine_ordering);
}

size_t races_add(Races *races, const Race *race) {
  VEC_FOR_EACH (known, races) {
    if (known->ends[0].site != race->ends[0].site || known->ends[1].site != race->ends[1].site)
      continue;
    uint64_t count = known->count + race->count;
    bool is_better = race->distance != known->distance ? race->distance > known->distance
                                                       : race->offset < known->offset;
    if (is_better) *known = *race;
    known->count = count;
    return (size_t)(known - races->items);
  }
  return VEC_PUSH(races, *race);
}

// A new stripe, and the access that it is part of.
typedef struct {
  Detector *detector;
  const Access *access;
  const Stripe *stripe;
  uint64_t line_position;
  LaneMask counted; // its lanes that were found to race
  LaneMask
      racing_alike; // those that can stand for all of their site: a store must race with itself
  size_t race;      // the last that it was in
} Arrival;

// Each lane of one touches the bytes of the same lane of the other, and no other lane's.
static bool is_aligned_with(const Stripe *a, const Stripe *b) {
  return a->stride == b->stride && a->origin == b->origin && a->bytes == b->bytes && a->stride;
}

static bool is_same_warp(const Stripe *a, const Stripe *b) {
  return a->block == b->block && a->warp == b->warp;
}

// The same threads touch the same bytes, as in a loop that adds to `out[i]`.
static bool is_repeat_of(const Stripe *stripe, const Stripe *old) {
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
    old->overwritten |= changing;
    old->lanes &= ~before | changing;
    one_by_one = 0;
  }
  FOR_EACH_LANE (lane, one_by_one) {
    LaneMask before = preceding(arrival, old, old->lanes & ~old->overwritten, lane_bit(lane));
    if (before && stores && storing_otherwise(stripe, lane, old, lane_bit(first_lane(before)))) {
      old->overwritten |= before;
      changing |= lane_bit(lane);
    } else {
      old->lanes &= ~before;
    }
  }
  for (Stripe *older = line_at(line, 0); changing && older < old; older = stripe_after(older))
    if (older->site == old->site && older->overwritten && overlap(older, stripe))
      older->lanes &= ~preceding(arrival, older, older->lanes & older->overwritten, changing);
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

static HotSpot *hot_spot(const RaceLog *log, uint32_t site, uint64_t address) {
  return &log->hot_spots[(address + ((uint64_t)site << 32)) * 0x9e3779b97f4a7c15U >>
                         (64 - HOT_SPOT_BITS)];
}

static void remember_hot_spot(const Arrival *arrival, unsigned lane) {
  RaceLog *log = arrival->detector->log;
  const Access *access = arrival->access;
  if (!log->hot_spots) log->hot_spots = alloc_zeroed(1 << HOT_SPOT_BITS, sizeof(HotSpot));
  uint64_t address = access->region->address + access_offset(access, lane);
  *hot_spot(log, access->actor.site, address) =
      (HotSpot){address, access->actor.site, (uint32_t)arrival->race};
}

// Returns the lanes that are at none.
static LaneMask count_hot_spots(RaceLog *log, const Access *access) {
  LaneMask others = access->actor.lanes;
  FOR_EACH_LANE (lane, log->hot_spots ? others : 0) {
    uint64_t address = access->region->address + access_offset(access, lane);
    const HotSpot *spot = hot_spot(log, access->actor.site, address);
    if (spot->address != address || spot->site != access->actor.site) continue;
    log->races.items[spot->race].count++;
    others ^= lane_bit(lane);
  }
  return others;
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
        remember_hot_spot(arrival, lane);
    }
  }
  return redundant;
}

// Returns the new lanes that are worth keeping.
static LaneMask meet_line(Arrival *arrival, Line *line) {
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

static void put_values(const Access *access, const Stripe *stripe) {
  unsigned count = count_lanes(stripe->lanes);
  if (stripe_stride(stripe) == stripe->bytes &&
      count * stripe->bytes == (unsigned)(stripe->end - stripe->begin))
    access_stored_bytes(access, first_lane(stripe->lanes), count,
                        stripe_value(stripe, stripe->begin));
  else
    FOR_EACH_LANE (lane, stripe->lanes) {
      access_stored_bytes(access, lane, 1, stripe_value(stripe, stripe_offset(stripe, lane)));
    }
}

// Locks the arrival's line. Unless it is split, it has room for `size` bytes after its last stripe.
static Line *open_line(const Arrival *arrival, size_t size) {
  Region *region = arrival->access->region;
  bool is_shared = region->kind == REGION_SHARED;
  // A piece of the heap that is used again has a new id, and no past.
  uint32_t era = is_shared ? arrival->detector->shared_era
                           : arrival->detector->launch_era + (uint32_t)region->id * 0x9e3779b1U;
  Line *line = shadow_line(region, arrival->line_position / LINE_BYTES);
  while (!is_shared && atomic_exchange_explicit(&line->locked, true, memory_order_acquire))
    sched_yield();
  if (line->era != era && line->is_split) line_release(line);
  if (line->era != era) line->used = 0;
  line->era = era;
  if (line->used + size > line->capacity) {
    line_split_if_crowded(line);
    if (line->is_split) return line;
    line_grow(line);
  }
  if (!is_shared && !line->used) line_prefetch_later(line);
  return line;
}

// Checks the stripe that was built after the list's last, and counts it in if it is kept.
static inline void admit(Arrival *arrival, Line *list, size_t size) {
  Stripe *added = line_at(list, list->used);
  arrival->stripe = added;
  if (list->used) added->lanes = meet_line(arrival, list);
  if (!added->lanes) return;
  if (added != line_at(list, list->used)) memmove(line_at(list, list->used), added, size);
  list->used += (uint32_t)size;
}

static void admit_to_parts(Arrival *arrival, Line *line, const Stripe *stripe) {
  for (unsigned part = stripe->begin / PART_BYTES; part * PART_BYTES < stripe->end; part++) {
    const Stripe *piece = line_offer_to_part(line, part, stripe);
    if (piece) admit(arrival, &line->parts[part], stripe_size(piece));
  }
}

static bool stores_alike(const Access *access, unsigned a, unsigned b) {
  uint8_t first[LINE_BYTES], second[LINE_BYTES];
  access_stored_bytes(access, a, 1, first);
  access_stored_bytes(access, b, 1, second);
  return memcmp(first, second, access->bytes) == 0;
}

// The first of `lanes` and those after it that go on at the same stride in its line.
static LaneMask find_stripe(const Access *access, bool stores, LaneMask lanes, uint64_t position,
                            int *stride) {
  unsigned first = first_lane(lanes);
  uint64_t start = access_offset(access, first);
  int within = (int)(position % LINE_BYTES);
  if (access->pattern == PATTERN_CONTIGUOUS) {
    bool joined =
        access->half_start[1] == access->half_start[0] + HALF_WARP * (uint64_t)access->bytes;
    *stride = (int)access->bytes;
    lanes &= first_lanes(first + ((unsigned)(LINE_BYTES - within) >> __builtin_ctz(access->bytes)));
    return joined || first >= HALF_WARP ? lanes : lanes & first_lanes(HALF_WARP);
  }
  LaneMask taken = lane_bit(first);
  *stride = (int)access->bytes;
  FOR_EACH_LANE (lane, lanes & ~taken) {
    int64_t gap = (int64_t)(access_offset(access, lane) - start);
    if (within + gap < 0 || within + gap >= LINE_BYTES) break;
    int lane_gap = (int)(lane - first),
        found = taken == lane_bit(first) ? (int)gap / lane_gap : *stride;
    // Lanes of one stripe are not compared with each other, so they must not conflict.
    if (gap != (int64_t)found * lane_gap || (found && abs(found) < (int)access->bytes) ||
        (!gap && stores && !stores_alike(access, first, lane)))
      break;
    *stride = found;
    taken |= lane_bit(lane);
  }
  return taken;
}

static void check_access(Detector *detector, const Access *access, const Site *site) {
  Arrival arrival = {.detector = detector, .access = access};
  Stripe aside[2 + LINE_BYTES / sizeof(Stripe)]; // room for one with its values
  for (LaneMask left = count_hot_spots(detector->log, access), lanes; left; left &= ~lanes) {
    unsigned first = first_lane(left);
    uint64_t position = shadow_position(access->region, access_offset(access, first));
    int stride, begin = (int)(position % LINE_BYTES);
    lanes = find_stripe(access, site->access == ACCESS_STORE, left, position, &stride);
    int last = begin + (int)(last_lane(lanes) - first) * stride;
    arrival.line_position = position - (uint64_t)begin;
    int low = stride < 0 ? last : begin, high = (stride < 0 ? begin : last) + (int)access->bytes;
    size_t size = stripe_size_for(site->access, high - low);
    Line *line = open_line(&arrival, size);
    Stripe *added = line->is_split ? aside : line_at(line, line->used);
    *added = (Stripe){.block = detector->order.block,
                      .time = detector->order.now,
                      .site = access->actor.site,
                      .lanes = lanes,
                      .origin = (int16_t)(begin - (int)first * stride),
                      .stride = (int8_t)stride,
                      .bytes = (uint8_t)access->bytes,
                      .begin = (uint8_t)low,
                      .end = (uint8_t)high,
                      .warp = (uint8_t)access->actor.warp,
                      .access = site->access};
    if (site->access == ACCESS_STORE) put_values(access, added);
    if (line->is_split)
      admit_to_parts(&arrival, line, added);
    else
      admit(&arrival, line, size);
    atomic_store_explicit(&line->locked, false, memory_order_release);
  }
}

void race_on_access(Detector *detector, const Access *access) {
  const Site *site = &detector->sites[access->actor.site];
  BlockOrder *order = &detector->order;
  bool signals = order->history && site->order != ORDER_WEAK;
  if (signals) order_before_signal(order, access, site);
  if (!signals || can_race(detector->launch, site, access->region)) {
    check_access(detector, access, site);
    order->warps[access->actor.warp].busy |= access->actor.lanes;
  }
  if (signals) order_after_signal(order, access, site);
}
