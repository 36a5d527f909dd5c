// Registers come in, which any number of steps may write. Each write gets a value of its own, and a
// run at which different ones arrive gets a phi, if the register is live there.
#include "gpu/ir/analysis/control_flow.h"
#include "gpu/ir/analysis/live.h"
#include "gpu/ir/pass/passes.h"

typedef struct {
  Graph *graph;
  bool *is_renamed; // by register
  Value *current;   // by register: what it holds at this point
  Liveness live;
  // By run: for each register that is live into it, a value for each predecessor.
  Value **arriving;
} Renaming;

// Most registers are already as SSA wants them: written once, and before every read.
static bool *find_renamed(const Graph *graph) {
  bool *is_renamed = alloc_zeroed(graph->values.count, sizeof *is_renamed);
  for (uint32_t r = 0; r < graph->runs.count; r++)
    for (uint32_t i = 0; i < graph_run(graph, r)->steps.count; i++) {
      const Step *step = &graph_run(graph, r)->steps.items[i];
      for (unsigned k = 0; k < step->in_count; k++)
        is_renamed[step->in[k]] |= !is_defined_before(graph, step->in[k], r, i);
      for (unsigned k = 0; k < step->out_count; k++)
        is_renamed[step->out[k]] |= graph_step_of(graph, step->out[k]) != step;
    }
  return is_renamed;
}

static Value rename_register(Renaming *renaming, Value reg) {
  return renaming->current[reg] =
             graph_add_value(renaming->graph, graph_value(renaming->graph, reg)->width);
}

static bool are_alike(const Value *values, uint32_t count) {
  for (uint32_t k = 1; k < count; k++)
    if (values[k] != values[0]) return false;
  return true;
}

// At a loop's head, what comes from the latch is still NO_VALUE, so every live register gets a phi.
// propagate_copies removes those that the loop leaves alone.
static void enter_run(Renaming *renaming, uint32_t r) {
  Graph *graph = renaming->graph;
  Run *run = graph_run(graph, r);
  Value *arriving = renaming->arriving[r];
  FOR_EACH_EDGE (reg, &renaming->live.in, r) {
    if (!run->predecessor_count) {
      renaming->current[*reg] =
          graph_preset(graph, graph_value(graph, *reg)->width, (Preset){.kind = PRESET_UNSET});
      continue;
    }
    if (are_alike(arriving, run->predecessor_count))
      renaming->current[*reg] = *arriving;
    else
      VEC_PUSH(&run->phis, (Phi){rename_register(renaming, *reg), arriving});
    arriving += run->predecessor_count;
  }
}

static void leave_run(Renaming *renaming, uint32_t from, uint32_t to) {
  Graph *graph = renaming->graph;
  const Run *run = graph_run(graph, to);
  const uint32_t *starts = renaming->live.in.starts;
  if (!renaming->arriving[to])
    renaming->arriving[to] = ARENA_NEW(
        &graph->arena, Value, (size_t)(starts[to + 1] - starts[to]) * run->predecessor_count);
  size_t at = run_predecessor_index(run, from);
  FOR_EACH_EDGE (reg, &renaming->live.in, to) {
    renaming->arriving[to][at] = renaming->current[*reg];
    at += run->predecessor_count;
  }
}

static void rename_in_step(Renaming *renaming, Step *step) {
  for (unsigned k = 0; k < step->in_count; k++)
    if (renaming->is_renamed[step->in[k]]) step->in[k] = renaming->current[step->in[k]];
  for (unsigned k = 0; k < step->out_count; k++)
    if (renaming->is_renamed[step->out[k]]) step->out[k] = rename_register(renaming, step->out[k]);
}

void enter_ssa(Graph *graph) {
  Renaming renaming = {.graph = graph,
                       .is_renamed = find_renamed(graph),
                       .current = alloc_zeroed(graph->values.count, sizeof(Value)),
                       .arriving = alloc_zeroed(graph->runs.count, sizeof(Value *))};
  renaming.live = analyze_liveness(graph, renaming.is_renamed);
  for (uint32_t r = 0; r < graph->runs.count; r++) {
    enter_run(&renaming, r);
    VEC_FOR_EACH (step, &graph_run(graph, r)->steps) rename_in_step(&renaming, step);
    uint32_t successors[2];
    for (unsigned k = run_successors(graph_run(graph, r), successors); k-- > 0;)
      leave_run(&renaming, r, successors[k]);
  }
  graph->is_ssa = true;
  liveness_free(&renaming.live);
  free(renaming.is_renamed);
  free(renaming.current);
  free(renaming.arriving);
}
