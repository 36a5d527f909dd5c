#include "gpu/observe/check/kernel/glance.h"

#include "gpu/engine/guess.h"

static const GlanceCheck *const CHECKS[] = {&tree_check, &alias_check};

typedef struct {
  Observer observer;
  const Inspection *inspection;
  void *states[COUNT_OF(CHECKS)];
} Glance;

// By kernel, in Inspection.glanced.
enum { MOST_GLANCES = 8 };
typedef struct {
  unsigned count;
  uint64_t launches[MOST_GLANCES]; // hashes of their blocks' shapes and their arguments
} Glances;

static bool wants_block(void *self, uint64_t block) {
  (void)self;
  return block == 0;
}

static bool wants_access(void *self, uint32_t site, const Region *region) {
  (void)self, (void)site;
  return region->kind == REGION_SHARED;
}

static void on_access(void *self, const Access *access) {
  const Glance *glance = self;
  for (size_t i = 0; i < COUNT_OF(CHECKS); i++)
    if (glance->states[i]) CHECKS[i]->access(glance->states[i], access);
}

// A block that was cut short, or that left out an access, leaves values unread for that reason.
static void end_launch(void *self, const Launch *launch) {
  const Glance *glance = self;
  (void)launch;
  if (glance->inspection->seen.faults.count || glance->inspection->seen.deadlock.count) return;
  for (size_t i = 0; i < COUNT_OF(CHECKS); i++)
    if (glance->states[i]) CHECKS[i]->end(glance->states[i]);
}

// Where blocks may wait for each other, interpreting one means interpreting all. A block whose
// size is no power of two is the likeliest to have a broken tree, and is worth any wait.
static bool is_cheap(const Launch *launch) {
  enum { MOST_WARP_STEPS = 1000000 };
  if (kernel_info(launch->kernel)->polls)
    return launch_guess_work(launch) * (double)dim3_volume(launch->grid) <= MOST_WARP_STEPS;
  return launch->block.x & (launch->block.x - 1) || launch_guess_work(launch) <= MOST_WARP_STEPS;
}

static bool note_launch(Glances *past, const Launch *launch) {
  uint64_t hash = hash_bytes(hash_bytes(0, &launch->block, sizeof launch->block),
                             launch->parameters, kernel_info(launch->kernel)->parameter_bytes);
  for (unsigned i = 0; i < past->count; i++)
    if (past->launches[i] == hash) return false;
  past->launches[past->count++] = hash;
  return true;
}

void glance_attach(Inspection *inspection, Launch *launch) {
  const Graph *graph = &launch->kernel->graph;
  if (graph->shared.count == 1 && !graph->uses_dynamic_shared) return;
  uintptr_t key = (uintptr_t)launch->kernel;
  Glances **past = (Glances **)map_slot(&inspection->glanced, &key, sizeof key);
  if (!*past) *past = ARENA_NEW(&inspection->glanced.keys, Glances, 1);
  if ((*past)->count == MOST_GLANCES || !note_launch(*past, launch)) return;
  Glance *glance = ARENA_NEW(&inspection->arena, Glance, 1);
  bool is_wanted = false;
  for (size_t i = 0; i < COUNT_OF(CHECKS); i++)
    is_wanted |= (glance->states[i] = CHECKS[i]->begin(inspection)) != NULL;
  if (!is_wanted) (*past)->count = MOST_GLANCES;
  if (!is_wanted || !is_cheap(launch)) return;
  glance->inspection = inspection;
  glance->observer = (Observer){.self = glance,
                                .end_launch = end_launch,
                                .wants_block = wants_block,
                                .wants_access = wants_access,
                                .access = on_access,
                                .can_wait = true};
  launch_add_observer(launch, &glance->observer);
}
