#include "gpu/observe/lab/flow.h"
#include "gpu/engine/roots.h"

RegionSet flow_upstream(const RegionFlow *flow, const Region *region) {
  return flow_region(region) | (uintptr_t)map_get(&flow->upstream, &region->id, sizeof region->id);
}

static void add_upstream(RegionFlow *flow, const Region *region, RegionSet more) {
  RegionSet all = flow_upstream(flow, region) | more;
  *map_slot(&flow->upstream, &region->id, sizeof region->id) = (void *)(uintptr_t)all;
}

void flow_copy(RegionFlow *flow, const Region *to, const Region *from) {
  add_upstream(flow, to, flow_upstream(flow, from));
}

// A piece of a kernel's heap may be gone by the launch's end.
static void touch(void *self, uint32_t site, Region *region) {
  (void)site;
  RegionFlow *flow = self;
  if (region->kind == REGION_HEAP) return;
  VEC_FOR_EACH (known, &flow->touched)
    if (*known == region) return;
  VEC_PUSH(&flow->touched, region);
}

void flow_begin_launch(RegionFlow *flow, Launch *launch) {
  flow->touched.count = 0;
  flow->observer = (Observer){.self = flow, .reaches = touch};
  launch->threads = 1;
  launch_add_observer(launch, &flow->observer);
}

RegionSet flow_end_launch(RegionFlow *flow, const Launch *launch) {
  RegionSet read = 0, written = 0;
  VEC_FOR_EACH (region, &flow->touched) read |= flow_upstream(flow, *region);
  VEC_FOR_EACH (region, &flow->touched) {
    if (!launch_may_write(launch, *region)) continue;
    add_upstream(flow, *region, read);
    written |= flow_region(*region);
  }
  return written;
}
