#include "gpu/observe/profile/clock_readings.h"

static _Thread_local ClockReadings readings;

int64_t clock_readings_note(int64_t time, const void *caller) {
  readings.last_at = time;
  if (readings.count == 1) readings.second_at = time;
  if (readings.count++) return time;
  readings.first_at = readings.last_at;
  readings.first_by = caller;
  return time;
}

ClockReadings clock_readings_take(void) {
  ClockReadings taken = readings;
  readings.count = 0;
  return taken;
}
