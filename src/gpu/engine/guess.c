#include "gpu/engine/guess.h"

#include <math.h>

#include "gpu/engine/kernel.h"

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

double launch_guess_work(const Launch *launch) {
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
