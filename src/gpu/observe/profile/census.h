// Decides how much of each launch of one kernel is counted, when only its time is wanted: every
// block, a sample of them, or none because an earlier count serves. Nothing here depends on real
// time or on the schedule, so the estimates are the same in every run.
#pragma once
#include "base/map.h"
#include "gpu/observe/profile/summary.h"
#include "gpu/observe/steering.h"

typedef struct {
  Steering steering;
  Map counts; // by key
  VEC(struct Count *) owned;
  uint64_t samples;  // taken so far
  double spent;      // warp instructions that were counted
  double spread;     // of recent samples, as Usage has it
  bool is_contended; // atomics took much of the last sample's time

  // Of the launch in progress:
  Bearing bearing;
  struct Count *count;
} Census;

// `history` is a sum of hashes of all work so far, so that equal steps in it mean equal work. True
// if the blocks of `selection` must be counted, and then census_keep be called, unless the launch
// fails. Otherwise `usage` is filled in.
bool census_plan(Census *census, const Launch *launch, uint64_t history, Selection *selection,
                 Usage *usage);
void census_keep(Census *census, const Summary *summary, const Selection *selection);
