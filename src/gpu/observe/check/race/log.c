#include "gpu/observe/check/race/log.h"

void race_log_free(RaceLog *log) {
  VEC_FREE(&log->found.races);
  map_free(&log->found.numbers);
  free(log->saturations);
}

Race *races_find(const RaceList *list, uint32_t first_site, uint32_t second_site) {
  uint32_t key[] = {first_site, second_site};
  size_t number = (uintptr_t)map_get(&list->numbers, key, sizeof key);
  return number ? &list->races.items[number - 1] : NULL;
}

bool race_is_outdone(const Race *known, const Race *other) {
  if (!race_may_be_outdone(known, other->ends->moment.block, other->distance, other->address))
    return false;
  if (known->region.kind == REGION_SHARED && other->ends->moment.block != known->ends->moment.block)
    return true;
  if (other->distance != known->distance || other->address != known->address) return true;
  int end = !moment_is_preferred(other->ends[0].moment, known->ends[0].moment) &&
            !moment_is_preferred(known->ends[0].moment, other->ends[0].moment);
  return moment_is_preferred(other->ends[end].moment, known->ends[end].moment);
}

void races_add(RaceList *list, const Race *race) {
  uint32_t key[] = {race->ends[0].site, race->ends[1].site};
  Race *known = races_find(list, key[0], key[1]);
  if (!known) {
    VEC_PUSH(&list->races, *race);
    *map_slot(&list->numbers, key, sizeof key) = (void *)list->races.count;
  } else if (race_is_outdone(known, race)) {
    *known = *race;
  }
}
