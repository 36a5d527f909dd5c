#include "gpu/engine/run/origin.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Origin origins[MAX_ORIGIN + 1];
static uint64_t last_used[MAX_ORIGIN + 1], uses;

static bool is_same(const Origin *a, const Origin *b) {
  return a->where.line == b->where.line && a->where.column == b->where.column &&
         a->where.file == b->where.file && a->kernel == b->kernel &&
         a->from_shuffle == b->from_shuffle && a->in_flight == b->in_flight &&
         a->region.address == b->region.address;
}

uint8_t origin_number(const Origin *origin) {
  pthread_mutex_lock(&lock);
  uint8_t number = 1, oldest = 1;
  for (; number <= MAX_ORIGIN && !is_same(&origins[number], origin); number++)
    if (last_used[number] < last_used[oldest]) oldest = number;
  if (number > MAX_ORIGIN) origins[number = oldest] = *origin;
  if (origin_is_earlier(origin, &origins[number])) origins[number] = *origin;
  last_used[number] = ++uses;
  pthread_mutex_unlock(&lock);
  return number;
}

Origin origin_get(uint8_t number) {
  pthread_mutex_lock(&lock);
  Origin origin = origins[number];
  pthread_mutex_unlock(&lock);
  return origin;
}
