#include "gpu/observe/steering.h"

#include <math.h>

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

// The largest number, of those known at the launch, that a value is closely computed from.
static double largest_source(const Graph *graph, const LaunchConstants *constants, Value value,
                             unsigned depth) {
  enum { DEEPEST = 7, LARGEST_COUNT = 1 << 28 }; // anything larger is a mask, a float or a pointer
  const ValueInfo *info = graph_value(graph, value);
  uint64_t bits = 0;
  if (info->definer == DEFINED_AS_PRESET && launch_constant(constants, info->preset, &bits)) {
    double size = fabs((double)(info->width == WIDTH_64 ? (int64_t)bits : (int32_t)bits));
    return size < LARGEST_COUNT ? size : 0;
  }
  if (depth == DEEPEST) return 0;
  const Phi *phi = graph_phi_of(graph, value);
  if (phi) return largest_source(graph, constants, phi->in[0], depth + 1);
  const Step *step = graph_step_of(graph, value);
  double largest = 0;
  for (unsigned k = 0; step && op_is_lanewise(step->op) && k < step->in_count; k++)
    largest = fmax(largest, largest_source(graph, constants, step->in[k], depth + 1));
  return largest;
}

static double guess_trips(const Graph *graph, const LaunchConstants *constants, Forms *forms,
                          uint32_t number) {
  enum { FEWEST_TRIPS = 16 };
  const Loop *loop = &graph->loops.items[number];
  AffineForm form;
  VEC_FOR_EACH (phi, &graph_run(graph, loop->head)->phis) form_of_value(forms, phi->out, &form);
  uint64_t known = forms_count(forms, FIRST_TRIP + number);
  if (known && known != UINT64_MAX) return (double)known;
  double trips = FEWEST_TRIPS;
  for (uint32_t r = loop->head; r <= loop->latch; r++) {
    const Run *run = graph_run(graph, r);
    const Step *last = run_last_step(run);
    if (last->op == OP_BRANCH && run->loop == number &&
        (run->next > loop->latch || run->taken > loop->latch))
      trips = fmax(trips, largest_source(graph, constants, last->in[0], 0));
  }
  return trips;
}

double steering_guess_work(const Launch *launch) {
  enum { RECURSIVE_CALLS = 1000 };
  const Graph *graph = &launch->kernel->graph;
  LaunchConstants constants = launch_constants(launch);
  Forms *forms = analyze_forms(graph, constants);
  double *turns = alloc_zeroed(graph->loops.count + 1, sizeof *turns), work = 0;
  double most_turns = graph->may_recurse ? RECURSIVE_CALLS : 1;
  for (uint32_t number = 0; number < graph->loops.count; number++) {
    uint32_t parent = graph->loops.items[number].parent;
    turns[number] =
        guess_trips(graph, &constants, forms, number) * (parent == NO_LOOP ? 1 : turns[parent]);
  }
  // Any function may be called from the busiest call so far.
  VEC_FOR_EACH (run, &graph->runs) {
    double own = (run->loop == NO_LOOP ? 1 : turns[run->loop]) * (run->function ? most_turns : 1);
    if (!run->function && run_last_step(run)->op == OP_CALL) most_turns = fmax(most_turns, own);
    work += own * (double)run->steps.count;
  }
  free(turns);
  forms_free(forms);
  return work * ceil((double)dim3_volume(launch->block) / graph->warp_size);
}
