#include "gpu/observe/check/kernel_check.h"

#include "gpu/observe/check/kernel/inspection.h"

Inspection current_inspection;

bool actor_is_earlier(const Actor *a, const Actor *b) {
  if (a->block != b->block) return a->block < b->block;
  return a->warp != b->warp ? a->warp < b->warp : first_lane(a->lanes) < first_lane(b->lanes);
}

bool sighting_add(Sighting *sighting, const Actor *actor) {
  bool is_earliest = !sighting->count || actor_is_earlier(actor, &sighting->actor);
  if (is_earliest) sighting->actor = *actor;
  sighting->count += count_lanes(actor->lanes);
  return is_earliest;
}

void kernel_check_attach(Launch *launch, const void *launched_by) {
  arena_free(&current_inspection.arena);
  current_inspection = (Inspection){
      .launch = launch, .kernel = kernel_info(launch->kernel), .launched_by = launched_by};
#define CHECK(name) launch_add_observer(launch, &name##_check);
#include "gpu/observe/check/kernel/checks.def"
#undef CHECK
}
