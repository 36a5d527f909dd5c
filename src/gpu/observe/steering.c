#include "gpu/observe/steering.h"

#include "gpu/engine/kernel.h"
#include "gpu/ir/analysis/edges.h"

// Every allocation is aligned so, and no part of the model looks at more of an address.
enum { ALIGNMENT = 512 };

// The inputs that steer come first.
static unsigned steering_inputs(const Step *step) {
  if (op_is_access(step->op)) return ACCESS_DATA;
  if (step->op == OP_BARRIER) return BARRIER_THREADS + 1;
  return step->op == OP_BRANCH || step->op == OP_CALL || step->op == OP_COLLECTIVE;
}

// Not 0 for each value that steers, or that one which steers is computed from.
static uint64_t *find_steering(const Graph *graph) {
  uint64_t *steers = alloc_zeroed(graph->values.count, sizeof *steers);
  Edges sources = {0};
  VEC_FOR_EACH (run, &graph->runs) {
    VEC_FOR_EACH (phi, &run->phis)
      for (uint32_t k = 0; k < run->predecessor_count; k++)
        edges_add(&sources, phi->out, phi->in[k]);
    VEC_FOR_EACH (step, &run->steps)
      for (unsigned k = 0; k < step->in_count; k++) {
        steers[step->in[k]] |= k < steering_inputs(step);
        for (unsigned i = 0; i < step->out_count; i++)
          edges_add(&sources, step->out[i], step->in[k]);
      }
  }
  edges_index(&sources, graph->values.count);
  edges_spread(&sources, steers);
  edges_free(&sources);
  return steers;
}

Steering steering_make(const Kernel *kernel) {
  const Graph *graph = &kernel->graph;
  uint64_t *steers = find_steering(graph);
  Steering steering = {0};
  for (Value value = 1; value < graph->values.count; value++)
    steering.depends_on_data |= steers[value] && kernel->varies[value] & VARIES_BY_STATE;
  // What a fetch reads depends on the texture too.
  FOR_EACH_STEP (step, graph) steering.depends_on_data |= step->site.texture != TEXTURE_NONE;
  // Through memory, any parameter can steer.
  for (Value value = 1; value < graph->values.count; value++)
    if (graph_is_preset(graph, value, PRESET_PARAMETER) &&
        (steers[value] || steering.depends_on_data))
      VEC_PUSH(&steering.parameters, graph_value(graph, value)->preset);
  free(steers);
  return steering;
}

// A pointer counts by its alignment, its kind of memory, and how far it lies from an earlier one
// into the same region.
static void add_pointer(Bearing *bearing, const Region *region, uint64_t address,
                        uint64_t *first_addresses) {
  size_t place = 0;
  while (place < bearing->regions.count && bearing->regions.items[place] != region) place++;
  if (place == bearing->regions.count) {
    VEC_PUSH(&bearing->regions, region);
    first_addresses[place] = address;
  }
  VEC_PUSH(&bearing->key, address - first_addresses[place]);
  VEC_PUSH(&bearing->key, (place + 1) << 32 | region->kind << 16 | address % ALIGNMENT);
}

void bearing_take(Bearing *bearing, const Steering *steering, const Launch *launch) {
  LaunchConstants constants = launch_constants(launch);
  uint64_t first_addresses[steering->parameters.count + 1];
  bearing->key.count = bearing->regions.count = 0;
  for (unsigned axis = 0; axis < AXES; axis++)
    VEC_PUSH(&bearing->key, (uint64_t)constants.grid[axis] << 32 | constants.block[axis]);
  VEC_PUSH(&bearing->key, (uint64_t)launch->is_cooperative << 32 | launch->dynamic_shared_bytes);
  VEC_FOR_EACH (parameter, &steering->parameters) {
    uint64_t bits = 0;
    launch_constant(&constants, *parameter, &bits);
    const Region *region = bits > UINT32_MAX ? memory_find(launch->memory, bits) : NULL;
    if (region) add_pointer(bearing, region, bits, first_addresses);
    if (region && !steering->depends_on_data) continue;
    VEC_PUSH(&bearing->key, bits);
    VEC_PUSH(&bearing->key, 0);
  }
  if (!steering->depends_on_data) return;
  // Not every parameter becomes a preset.
  const KernelInfo *info = kernel_info(launch->kernel);
  VEC_PUSH(&bearing->key, hash_bytes(0, launch->parameters, info->parameter_bytes));
}
