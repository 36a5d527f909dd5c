// A new stripe meets the older ones of its line. Races go to the log, and stripes that have nothing
// more to show are dropped.
#pragma once
#include "gpu/observe/check/race/detector.h"
#include "gpu/observe/check/race/shadow.h"

// A new stripe, and the access that it is part of.
typedef struct {
  Detector *detector;
  const Access *access;
  const Stripe *stripe;
  uint64_t line_position;
  LaneMask counted; // its lanes that were found to race
  // Those that can stand for all of their site: a store must race with itself.
  LaneMask racing_alike;
  size_t race; // the last that it was in
} Arrival;

// Returns the new lanes that are worth keeping.
LaneMask arrival_meet_line(Arrival *arrival, Line *line);
