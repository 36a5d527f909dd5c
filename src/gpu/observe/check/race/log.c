#include "gpu/observe/check/race/log.h"

enum { HOT_SPOT_BITS = 12 };

void race_log_free(RaceLog *log) {
  VEC_FREE(&log->found.races);
  map_free(&log->found.numbers);
  free(log->hot_spots);
  free(log->saturations);
}

Race *races_find(const RaceList *list, uint32_t first_site, uint32_t second_site) {
  uint32_t key[] = {first_site, second_site};
  size_t number = (uintptr_t)map_get(&list->numbers, key, sizeof key);
  return number ? &list->races.items[number - 1] : NULL;
}

Race *races_add(RaceList *list, const Race *race) {
  uint32_t key[] = {race->ends[0].site, race->ends[1].site};
  Race *known = races_find(list, key[0], key[1]);
  if (!known) {
    VEC_PUSH(&list->races, *race);
    *map_slot(&list->numbers, key, sizeof key) = (void *)list->races.count;
    return &VEC_LAST(&list->races);
  }
  uint64_t count = known->count + race->count;
  if (race_is_outdone(known, race->distance, race->offset)) *known = *race;
  known->count = count;
  return known;
}

static HotSpot *hot_spot(const RaceLog *log, uint32_t site, uint64_t address) {
  return &log->hot_spots[race_log_hash(site, address, HOT_SPOT_BITS)];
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
    log->found.races.items[spot->race].count++;
    others ^= lane_bit(lane);
  }
  return others;
}
