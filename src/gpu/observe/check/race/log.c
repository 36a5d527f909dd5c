#include "gpu/observe/check/race/log.h"

enum { HOT_SPOT_BITS = 12 };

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

static HotSpot *hot_spot(const RaceLog *log, uint32_t site, uint64_t address) {
  return &log->hot_spots[(address + ((uint64_t)site << 32)) * 0x9e3779b97f4a7c15U >>
                         (64 - HOT_SPOT_BITS)];
}

void race_log_add_hot_spot(RaceLog *log, const Access *access, unsigned lane, size_t race) {
  if (!log->hot_spots) log->hot_spots = alloc_zeroed(1 << HOT_SPOT_BITS, sizeof(HotSpot));
  uint64_t address = access->region->address + access_offset(access, lane);
  *hot_spot(log, access->actor.site, address) =
      (HotSpot){address, access->actor.site, (uint32_t)race};
}

LaneMask race_log_count_hot_spots(RaceLog *log, const Access *access) {
  LaneMask others = access->actor.lanes;
  FOR_EACH_LANE (lane, others) {
    uint64_t address = access->region->address + access_offset(access, lane);
    const HotSpot *spot = hot_spot(log, access->actor.site, address);
    if (spot->address != address || spot->site != access->actor.site) continue;
    log->races.items[spot->race].count++;
    others ^= lane_bit(lane);
  }
  return others;
}
