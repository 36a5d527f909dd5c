#include "gpu/observe/check/race/rules.h"

bool arrival_may_have_observed(const Arrival *arrival, Earlier old, unsigned lane) {
  const BlockOrder *order = &arrival->detector->order;
  const Access *access = arrival->access;
  const Site *site = &arrival->detector->sites[old.site];
  return order->history && site->access == ACCESS_ATOMIC && old.moment.block != order->block &&
         site->scope == SCOPE_DEVICE && arrival->kind != ACCESS_ATOMIC &&
         site->bytes == access->bytes &&
         order_holds_ticket(order, access->region->address + access_offset(access, lane),
                            access->actor.warp, lane);
}

static Race *add_example(const Arrival *arrival, Earlier old, unsigned lane, Race race) {
  BlockOrder *order = &arrival->detector->order;
  const Actor *actor = &arrival->access->actor;
  race.lacks_acquire = order->history && order_lacks_acquire(order, old.moment, actor->warp, lane);
  race.region = region_description(arrival->access->region);
  bool swaps = old.site > actor->site;
  race.ends[swaps] =
      (Actor){old.moment.block, old.moment.warp, lane_bit(old.moment.lane), old.site};
  race.ends[!swaps] = (Actor){order->block, actor->warp, lane_bit(lane), actor->site};
  return races_add(&arrival->detector->log->found, &race);
}

void arrival_report(Arrival *arrival, Earlier old, LaneMask racers, int offset) {
  const BlockOrder *order = &arrival->detector->order;
  const Access *access = arrival->access;
  if (order->history && history_is_full(order->history)) return;
  Distance distance = old.moment.block != order->block        ? BETWEEN_BLOCKS
                      : old.moment.warp != access->actor.warp ? BETWEEN_WARPS
                                                              : BETWEEN_LANES;
  uint64_t at = arrival->line_position + (uint64_t)offset - shadow_position(access->region, 0);
  Race *race = arrival_known_race(arrival, old.site);
  if (!race || race_is_outdone(race, distance, at))
    race =
        add_example(arrival, old, first_lane(racers), (Race){.distance = distance, .offset = at});
  race->count += count_lanes(racers & ~arrival->counted);
  arrival->race = (size_t)(race - arrival->detector->log->found.races.items);
  arrival->counted |= racers;
  if (arrival->kind != ACCESS_STORE || old.site == access->actor.site)
    arrival->racing_alike |= racers;
}

static void saturate(const Arrival *arrival, LaneMask lanes, bool between_blocks) {
  const Detector *detector = arrival->detector;
  const Access *access = arrival->access;
  RaceLog *log = detector->log;
  if (!log->saturations) log->saturations = alloc_zeroed(1 << SATURATION_BITS, sizeof(Saturation));
  Saturation now = {.line_address = arrival_line_address(arrival),
                    .site = access->actor.site,
                    .race_count = (uint32_t)log->found.races.count,
                    .era = detector_era(detector, access->region),
                    .shared_era = detector->shared_era};
  Saturation *known = &log->saturations[race_log_hash(now.site, now.line_address, SATURATION_BITS)];
  if (known->line_address == now.line_address && known->site == now.site && known->era == now.era &&
      known->race_count == now.race_count) {
    now.by_blocks = known->by_blocks;
    now.by_warps = known->shared_era == now.shared_era ? known->by_warps : known->by_blocks;
  }
  FOR_EACH_LANE (lane, lanes) {
    unsigned begin = shadow_position(access->region, access_offset(access, lane)) % LINE_BYTES;
    ByteMask bytes = bytes_between(begin, begin + access->bytes);
    now.by_warps |= bytes;
    now.by_blocks |= between_blocks ? bytes : 0;
  }
  *known = now;
}

void arrival_note_redundant(const Arrival *arrival, LaneMask lanes, bool between_blocks) {
  if (between_blocks)
    FOR_EACH_LANE (lane, lanes & arrival->racing_alike)
      race_log_add_hot_spot(arrival->detector->log, arrival->access, lane, arrival->race);
  if (arrival->kind == ACCESS_LOAD && lanes & ~arrival->counted)
    saturate(arrival, lanes & ~arrival->counted, between_blocks);
}
