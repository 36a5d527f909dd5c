#include "gpu/observe/check/kernel_check.h"

#include "gpu/engine/kernel.h"
#include "gpu/observe/check/kernel/glance.h"
#include "gpu/observe/check/kernel/races.h"

static const Observer *const CHECKS[] = {
#define CHECK(name) &name##_check,
#include "gpu/observe/check/kernel/checks.def"
#undef CHECK
};

struct KernelChecks {
  Inspection inspection;
  Observer observers[COUNT_OF(CHECKS)];
};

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

KernelChecks *kernel_checks_create(AddressSpace *memory) {
  KernelChecks *checks = alloc_zeroed(1, sizeof *checks);
  checks->inspection.race_watch = race_watch_create(memory);
  for (size_t i = 0; i < COUNT_OF(CHECKS); i++) {
    checks->observers[i] = *CHECKS[i];
    checks->observers[i].self = &checks->inspection;
    checks->observers[i].can_wait = true;
  }
  return checks;
}

static void forget_launch(Inspection *inspection) {
  arena_free(&inspection->arena);
  VEC_FREE(&inspection->seen.failures);
  VEC_FREE(&inspection->seen.matrices);
  VEC_FREE(&inspection->seen.faults);
  VEC_FREE(&inspection->seen.masks);
  VEC_FREE(&inspection->seen.divergence.waiters);
  VEC_FREE(&inspection->seen.deadlock.waiters);
  VEC_FREE(&inspection->seen.races);
  VEC_FREE(&inspection->seen.uses);
  VEC_FREE(&inspection->seen.prints);
  VEC_FREE(&inspection->seen.placements);
  memset(&inspection->seen, 0, sizeof inspection->seen);
}

void kernel_checks_destroy(KernelChecks *checks) {
  Inspection *inspection = &checks->inspection;
  forget_launch(inspection);
  map_free(&inspection->damaged);
  map_free(&inspection->glanced);
  map_free(&inspection->source_lines);
  race_watch_destroy(inspection->race_watch);
  free(checks);
}

void kernel_checks_attach(KernelChecks *checks, Launch *launch, const void *launched_by) {
  Inspection *inspection = &checks->inspection;
  forget_launch(inspection);
  inspection->launch = launch;
  inspection->kernel = kernel_info(launch->kernel);
  inspection->launched_by = launched_by;
  // That one keeps a block out of the compiled tier, so it is there only if it has work.
  for (size_t i = 0; i < COUNT_OF(CHECKS); i++)
    if (CHECKS[i] != &placement_check || launch->kernel->resources.shared_places)
      launch_add_observer(launch, &checks->observers[i]);
  glance_attach(inspection, launch);
}
