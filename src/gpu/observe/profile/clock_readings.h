// When and where each thread of the program has read a clock that is fine enough to time a kernel.
#pragma once
#include <stdint.h>

typedef struct {
  uint64_t count;
  int64_t first_at, second_at, last_at;
  const void *first_by; // a return address
} ClockReadings;

// Returns the time. Safe in a signal handler.
int64_t clock_readings_note(int64_t time, const void *caller);
// This thread's, since it last asked.
ClockReadings clock_readings_take(void);
