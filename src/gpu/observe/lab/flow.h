// Launches and copies come in, and what goes out is which regions' bytes may have reached which.
// A set of regions is a mask, in which regions that were made 64 apart share a bit.
#pragma once
#include "base/map.h"
#include "base/vec.h"
#include "gpu/engine/launch.h"

typedef uint64_t RegionSet;
#define ALL_REGIONS UINT64_MAX

// A zeroed one knows of no flow. It follows launches of one worker.
typedef struct {
  Map upstream;                // by a region's id
  VEC(const Region *) touched; // by the running launch
  Observer observer;
} RegionFlow;

static inline RegionSet flow_region(const Region *region) {
  return (RegionSet)1 << region->id % 64;
}
// The region itself, and all from which bytes may have come to it.
RegionSet flow_upstream(const RegionFlow *flow, const Region *region);

void flow_copy(RegionFlow *flow, const Region *to, const Region *from);
void flow_begin_launch(RegionFlow *flow, Launch *launch);
// Returns the regions that it may have written.
RegionSet flow_end_launch(RegionFlow *flow, const Launch *launch);
