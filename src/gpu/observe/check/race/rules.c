#include "gpu/observe/check/race/rules.h"

static bool follows_by_ticket(const Arrival *arrival, uint32_t old_site, unsigned lane) {
  const Access *access = arrival->access;
  const Site *site = &arrival->detector->sites[old_site];
  return site->access == ACCESS_ATOMIC && site->scope == SCOPE_DEVICE &&
         arrival->kind != ACCESS_ATOMIC && site->bytes == access->bytes &&
         order_holds_last_ticket(&arrival->detector->order,
                                 access->region->address + access_offset(access, lane),
                                 access->actor.warp, lane);
}

// The fence after a signal is there to keep later accesses from an old copy in a cache. Volatile
// and atomic ones never use that, so they need none.
LaneMask arrival_racing(const Arrival *arrival, Earlier old, LaneMask lanes, unsigned lane,
                        bool is_known) {
  BlockOrder *order = &arrival->detector->order;
  const Actor *actor = &arrival->access->actor;
  Doubt doubt = is_known ? DOUBT_SAY_YES : DOUBT_SEARCH;
  lanes = arrival_unordered(arrival, old.moment, lanes, lane, doubt);
  if (!lanes || !order->history) return lanes;
  if (follows_by_ticket(arrival, old.site, lane)) return 0;
  if (arrival->detector->sites[actor->site].order == ORDER_WEAK) return lanes;
  return order_unheard(order, old.moment, lanes, actor->warp, lane, doubt);
}

void arrival_report(const Arrival *arrival, Earlier old, unsigned lane, int offset) {
  BlockOrder *order = &arrival->detector->order;
  const Actor *actor = &arrival->access->actor;
  if (order->history && history_is_full(order->history)) return;
  Earlier own = {arrival_moment(arrival, lane), actor->site};
  bool swaps =
      old.site != own.site ? old.site > own.site : moment_is_preferred(own.moment, old.moment);
  Race race;
  race.ends[swaps] = old;
  race.ends[!swaps] = own;
  race.distance = distance_between(old.moment, own.moment);
  race.address = arrival_line_address(arrival) + (uint64_t)offset;
  const Race *known = arrival_known_race(arrival, old.site);
  if (known && !race_is_outdone(known, &race)) return;
  race.region = region_description(arrival->access->region);
  race.lacks_acquire =
      order->history &&
      !order_unheard(order, old.moment, lane_bit(old.moment.lane), actor->warp, lane, DOUBT_SEARCH);
  races_add(&arrival->detector->log->found, &race);
}

void witnesses_add(Witnesses *all, const Arrival *arrival, Moment moment, uint64_t value,
                   bool is_harmless) {
  uint64_t place = place_of_witness(arrival, moment);
  all->is_near |= moment.block == arrival->detector->order.block;
  if (!all->count++) {
    all->place = place;
    all->value = value;
    all->value_fails = is_harmless;
  }
  if (place != all->place) {
    all->place_fails |= is_harmless || (all->has_other_value && value != all->other_value);
    all->other_value = value;
    all->has_other_value = true;
  }
  if (value != all->value) {
    all->value_fails |= all->has_other_place && place != all->other_place;
    all->other_place = place;
    all->has_other_place = true;
  }
}

void arrival_saturate(const Arrival *arrival, LaneMask lanes, bool is_near) {
  const Detector *detector = arrival->detector;
  const Access *access = arrival->access;
  RaceLog *log = detector->log;
  if (!log->saturations) log->saturations = alloc_zeroed(1 << SATURATION_BITS, sizeof(Saturation));
  Saturation fresh = {arrival_line_address(arrival), access->actor.site,
                      .era = detector_era(detector, access->region)};
  Saturation *known = race_log_saturation(log, fresh.site, fresh.line_address);
  if (known->line_address != fresh.line_address || known->site != fresh.site ||
      known->era != fresh.era)
    *known = fresh;
  ByteMask bytes = 0;
  FOR_EACH_LANE (lane, lanes) {
    unsigned begin = shadow_position(access->region, access_offset(access, lane)) % LINE_BYTES;
    bytes |= bytes_between(begin, begin + access->bytes);
  }
  // What held from an earlier place in the order holds from this one too.
  Moment own = arrival_moment(arrival, 0);
  if (is_near) {
    bool holds =
        known->shared_era == detector->shared_era && !moment_is_preferred(own, known->first_moment);
    known->by_warps = (holds ? known->by_warps : 0) | bytes;
    known->first_moment = own;
    known->shared_era = detector->shared_era;
  } else {
    known->by_blocks = (own.block >= known->first_block ? known->by_blocks : 0) | bytes;
    known->first_block = own.block;
  }
}
