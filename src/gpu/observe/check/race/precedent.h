// A launch whose branches and addresses follow from its arguments makes the same accesses as an
// earlier one with those arguments. If that had no race in global memory, neither has this.
#pragma once
#include "base/map.h"
#include "gpu/observe/steering.h"

// A zeroed one knows none.
typedef struct {
  Map kernels, clean;
  VEC(Steering *) steerings;
  Bearing bearing; // of the latest launch; its key is empty if that can be no precedent
} Precedents;

bool precedents_cover(Precedents *precedents, const Launch *launch);
// The launch that was last asked about had no race, whatever the values that it stored.
void precedents_add(Precedents *precedents);
void precedents_free(Precedents *precedents);
