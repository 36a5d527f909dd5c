// What each value varies by. That flows from operands to results, and from a branch at which
// threads may part to the phis where they meet again.
#include "gpu/ir/analysis/affine.h"
#include "gpu/ir/analysis/control_flow.h"
#include "gpu/ir/analysis/edges.h"
#include "gpu/ir/windows.h"

typedef struct {
  const Graph *graph;
  uint64_t *varies;
  Edges flow;
  bool *is_parted; // by loop: threads may leave it on different trips
  bool has_changed;
} Spread;

static Variation variation_of_preset(PresetKind kind) {
  switch (kind) {
  case PRESET_THREAD_INDEX:
  case PRESET_LANE:
  case PRESET_WARP: return VARIES_BY_THREAD;
  case PRESET_BLOCK_INDEX:
  case PRESET_MULTIPROCESSOR: return VARIES_BY_BLOCK;
  case PRESET_FRAME: return VARIES_BY_THREAD | VARIES_BY_PATH;
  default: return 0;
  }
}

// Beyond that of its operands. A generic address that is the same for all threads may still be in
// their own stacks.
static Variation variation_of_step(const Step *step, bool has_stack) {
  if (op_is_lanewise(step->op)) return step->is_pinned ? VARIES_BY_PATH : 0;
  uint64_t window = step->detail.access.window;
  bool may_be_own =
      window == LOCAL_WINDOW || (has_stack && step->detail.access.may_be_shared && !window);
  return step->op == OP_LOAD && !may_be_own ? VARIES_BY_STATE : VARIES_BY_STATE | VARIES_BY_THREAD;
}

static void follow_operands(Spread *spread) {
  const Graph *graph = spread->graph;
  bool has_stack = graph->functions.count > 1 || graph->functions.items[0].stack_bytes;
  for (Value value = 0; value < graph->values.count; value++)
    if (graph_value(graph, value)->definer == DEFINED_AS_PRESET)
      spread->varies[value] = variation_of_preset(graph_value(graph, value)->preset.kind);
  VEC_FOR_EACH (run, &graph->runs) {
    VEC_FOR_EACH (phi, &run->phis) {
      spread->varies[phi->out] = VARIES_BY_PATH;
      for (uint32_t k = 0; k < run->predecessor_count; k++)
        edges_add(&spread->flow, phi->in[k], phi->out);
    }
    VEC_FOR_EACH (step, &run->steps)
      for (unsigned i = 0; i < step->out_count; i++) {
        spread->varies[step->out[i]] = variation_of_step(step, has_stack);
        for (unsigned k = 0; k < step->in_count; k++)
          edges_add(&spread->flow, step->in[k], step->out[i]);
      }
  }
  edges_index(&spread->flow, graph->values.count);
  edges_spread(&spread->flow, spread->varies);
}

static void mark_divergent(Spread *spread, Value value) {
  if (spread->varies[value] & VARIES_BY_DIVERGENCE) return;
  spread->varies[value] |= VARIES_BY_DIVERGENCE;
  edges_spread_from(&spread->flow, spread->varies, value);
  spread->has_changed = true;
}

// After a loop that threads leave on different trips, each has the value of its own last trip.
static void note_use(Spread *spread, Value value, uint32_t run) {
  if (is_invariant((Variation)spread->varies[value])) return;
  const Graph *graph = spread->graph;
  const ValueInfo *info = graph_value(graph, value);
  if (info->definer == DEFINED_AS_PRESET) return;
  for (uint32_t loop = graph_run(graph, info->run)->loop;
       loop != NO_LOOP && !loop_contains(&graph->loops.items[loop], run);
       loop = graph->loops.items[loop].parent)
    if (spread->is_parted[loop]) mark_divergent(spread, value);
}

// Threads may part at the run `from`, and have all met again after the run `to`.
typedef VEC(NodePair) Partings;

static void note_parting(Spread *spread, Partings *open, uint32_t r) {
  const Graph *graph = spread->graph;
  const Run *run = graph_run(graph, r);
  NodePair parting = {r, run->post_dominators.parent};
  for (uint32_t number = run->loop; number != NO_LOOP;) {
    const Loop *loop = &graph->loops.items[number];
    if (parting.to > r && parting.to <= loop->latch) break;
    // They may go round different numbers of times, and so leave by any of its exits.
    spread->is_parted[number] = true;
    parting.from = loop->latch;
    number = loop->parent;
  }
  if (parting.to <= r) parting.to = NO_RUN;
  if (open->count && VEC_LAST(open).from > parting.from) parting.from = VEC_LAST(open).from;
  VEC_PUSH(open, parting);
}

// Two ways from a branch can meet first at a run only if the branch lies after its dominator.
static bool joins_parted_threads(const Graph *graph, Partings *open, uint32_t r) {
  const Run *run = graph_run(graph, r);
  while (open->count && VEC_LAST(open).to < r) open->count--;
  for (uint32_t loop = run->loop; loop != NO_LOOP; loop = graph->loops.items[loop].parent)
    if (!graph->loops.items[loop].is_natural) return true;
  return run->predecessor_count > 1 && run->predecessors[1] < r && open->count &&
         VEC_LAST(open).from >= run->dominators.parent;
}

static void follow_branches(Spread *spread) {
  const Graph *graph = spread->graph;
  Partings open = {0};
  for (uint32_t r = 0; r < graph->runs.count; r++) {
    const Run *run = graph_run(graph, r);
    if (!run->predecessor_count) open.count = 0; // another function
    bool joins = joins_parted_threads(graph, &open, r);
    VEC_FOR_EACH (phi, &run->phis) {
      if (joins) mark_divergent(spread, phi->out);
      for (uint32_t k = 0; k < run->predecessor_count; k++) note_use(spread, phi->in[k], r);
    }
    VEC_FOR_EACH (step, &run->steps)
      for (unsigned k = 0; k < step->in_count; k++) note_use(spread, step->in[k], r);
    const Step *last = run_last_step(run);
    if (last->op == OP_BRANCH && !is_uniform((Variation)spread->varies[last->in[0]]))
      note_parting(spread, &open, r);
  }
  VEC_FREE(&open);
}

Variation *analyze_variation(const Graph *graph) {
  Spread spread = {.graph = graph,
                   .varies = alloc_zeroed(graph->values.count, sizeof(uint64_t)),
                   .is_parted = alloc_zeroed(graph->loops.count + 1, sizeof(bool))};
  follow_operands(&spread);
  // What reaches a branch by going round a loop takes another round.
  do {
    spread.has_changed = false;
    follow_branches(&spread);
  } while (spread.has_changed);
  Variation *varies = alloc_zeroed(graph->values.count, sizeof *varies);
  for (Value value = 0; value < graph->values.count; value++)
    varies[value] = (Variation)spread.varies[value];
  edges_free(&spread.flow);
  free(spread.varies);
  free(spread.is_parted);
  return varies;
}
