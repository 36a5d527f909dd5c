// Where undefined values came from. Registers and memory carry only an origin's number, which
// outlives the launch. Safe from any thread.
#pragma once
#include <pthread.h>

#include "gpu/engine/events.h"

enum { MAX_ORIGIN = 124 };

typedef struct {
  pthread_mutex_t lock;
  Origin by_number[MAX_ORIGIN + 1];
  uint64_t last_used[MAX_ORIGIN + 1], uses;
} Origins;

// The same place and region always get the same number, from 1 to MAX_ORIGIN. When those run out,
// the one that was used longest ago is given away.
uint8_t origin_number(Origins *origins, const Origin *origin);
Origin origin_get(Origins *origins, uint8_t number);
