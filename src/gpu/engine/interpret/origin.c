#include "gpu/engine/interpret/origin.h"

static bool is_same(const Origin *a, const Origin *b) {
  return a->where.line == b->where.line && a->where.column == b->where.column &&
         a->where.file == b->where.file && a->kernel == b->kernel &&
         a->from_shuffle == b->from_shuffle && a->in_flight == b->in_flight &&
         a->is_blank == b->is_blank && a->region.address == b->region.address;
}

uint8_t origin_number(Origins *origins, const Origin *origin) {
  pthread_mutex_lock(&origins->lock);
  uint8_t number = 1, oldest = 1;
  for (; number <= MAX_ORIGIN && !is_same(&origins->by_number[number], origin); number++)
    if (origins->last_used[number] < origins->last_used[oldest]) oldest = number;
  if (number > MAX_ORIGIN) origins->by_number[number = oldest] = *origin;
  if (origin_is_earlier(origin, &origins->by_number[number])) origins->by_number[number] = *origin;
  origins->last_used[number] = ++origins->uses;
  pthread_mutex_unlock(&origins->lock);
  return number;
}

Origin origin_get(Origins *origins, uint8_t number) {
  pthread_mutex_lock(&origins->lock);
  Origin origin = origins->by_number[number];
  pthread_mutex_unlock(&origins->lock);
  return origin;
}
