// Finds the runs that compiled code executes, joins them into nodes, and cuts those into stages.
#include "gpu/engine/compile/plan/blueprint.h"
#include "gpu/ir/analysis/control_flow.h"

// Stages repeat the code that they share, and a compiler takes long over much of it.
enum { MOST_NODES = 2000 };

static bool is_compiled(const Blueprint *plan, const Run *run, const Step *step) {
  const Graph *graph = plan->graph;
  const ControlDetail *how = &step->detail.control;
  switch (step->op) {
  case OP_BARRIER:
    return run->function == 0 && how->mode != BARRIER_ARRIVE && !how->is_of_group &&
           graph_is_constant(graph, step->in[0]) && graph_equals(graph, step->in[1], 0);
  case OP_EXIT: return run->function == 0;
  case OP_SET_ROUNDING:
  case OP_CLOCK:
  case OP_PRINTF:
  case OP_ASSERT_FAIL:
  case OP_MALLOC:
  case OP_FREE:
  case OP_TRAP: return false;
  default: return true;
  }
}

unsigned live_successors(const Blueprint *plan, uint32_t run, uint32_t successors[2]) {
  uint32_t all[2];
  unsigned count = 0, total = run_successors(graph_run(plan->graph, run), all);
  for (unsigned k = 0; k < total; k++)
    if (plan->runs[all[k]].is_live) successors[count++] = all[k];
  return count;
}

// A block that comes to any other run is abandoned.
static void find_live_runs(Blueprint *plan) {
  const Graph *graph = plan->graph;
  bool *is_reached = ARENA_NEW(&plan->arena, bool, graph->runs.count);
  uint32_t successors[2];
  for (uint32_t r = (uint32_t)graph->runs.count; r-- > 0;) {
    const Run *run = graph_run(graph, r);
    unsigned count = run_successors(run, successors);
    bool goes_on = count == 0;
    for (unsigned k = 0; k < count; k++)
      goes_on |= successors[k] <= r || plan->runs[successors[k]].is_live;
    plan->runs[r] = (RunPlan){.is_live = goes_on, .stage = NO_NODE};
    VEC_FOR_EACH (step, &run->steps) plan->runs[r].is_live &= is_compiled(plan, run, step);
  }
  VEC_FOR_EACH (function, &graph->functions) is_reached[function->entry] = true;
  for (uint32_t r = 0; r < graph->runs.count; r++) {
    if (!(plan->runs[r].is_live &= is_reached[r])) continue;
    for (unsigned k = live_successors(plan, r, successors); k-- > 0;)
      is_reached[successors[k]] = true;
  }
}

static bool ends_in_barrier(const Blueprint *plan, uint32_t run) {
  return run_last_step(graph_run(plan->graph, run))->op == OP_BARRIER;
}

static void join_runs(Blueprint *plan) {
  uint32_t previous = NO_RUN, successors[2];
  for (uint32_t r = 0; r < plan->graph->runs.count; r++) {
    if (!plan->runs[r].is_live) continue;
    const Run *run = graph_run(plan->graph, r);
    unsigned ways_in = 0;
    for (uint32_t k = 0; k < run->predecessor_count; k++)
      ways_in += plan->runs[run->predecessors[k]].is_live;
    plan->runs[r].continues = previous != NO_RUN && ways_in == 1 &&
                              live_successors(plan, previous, successors) == 1 &&
                              successors[0] == r && !ends_in_barrier(plan, previous);
    previous = r;
  }
}

static bool cut_loops(Blueprint *plan) {
  const Graph *graph = plan->graph;
  for (uint32_t r = 0; r < graph->runs.count; r++) {
    uint32_t loop = plan->runs[r].is_live ? graph_run(graph, r)->loop : NO_LOOP, successors[2];
    if (loop == NO_LOOP) continue;
    if (!graph->loops.items[loop].is_natural) return false;
    if (live_successors(plan, r, successors) == 2 && successors[0] <= r && successors[1] <= r)
      return false;
    for (; loop != NO_LOOP && ends_in_barrier(plan, r); loop = graph->loops.items[loop].parent)
      plan->loop_is_cut[loop] = true;
  }
  return true;
}

static bool is_cut(const Blueprint *plan, uint32_t from, uint32_t to) {
  if (ends_in_barrier(plan, from)) return true;
  return to <= from && plan->loop_is_cut[graph_run(plan->graph, to)->loop];
}

static bool only_ends(const Blueprint *plan, uint32_t run) {
  const Run *own = graph_run(plan->graph, run);
  return own->steps.count == 1 && own->next == NO_RUN;
}

static void require_stage(Blueprint *plan, uint32_t start) {
  if (plan->runs[start].stage != NO_NODE) return;
  plan->runs[start].stage = (uint32_t)plan->stages.count;
  VEC_PUSH(&plan->stages, (Stage){.start = start});
}

static void list_nodes(Blueprint *plan, Stage *stage) {
  size_t count = plan->graph->runs.count;
  bool *is_reached = alloc_zeroed(count, sizeof *is_reached);
  stage->node_of = memset(ARENA_NEW(&plan->arena, uint32_t, count), 0xff, count * sizeof(uint32_t));
  is_reached[stage->start] = true;
  for (uint32_t r = stage->start, successors[2]; r < count; r++) {
    if (!is_reached[r] || (r != stage->start && !plan->runs[r].continues && only_ends(plan, r)))
      continue;
    if (!plan->runs[r].continues) VEC_PUSH(&stage->nodes, (StageNode){.first = r});
    VEC_LAST(&stage->nodes).last = r;
    stage->node_of[r] = (uint32_t)stage->nodes.count - 1;
    for (unsigned k = live_successors(plan, r, successors); k-- > 0;)
      is_reached[successors[k]] |= !is_cut(plan, r, successors[k]);
  }
  free(is_reached);
}

// The end gets its number once all the stubs have theirs.
static void link_nodes(Blueprint *plan, Stage *stage) {
  const uint32_t end = NO_NODE - 1;
  size_t count = stage->nodes.count;
  for (uint32_t n = 0; n < count; n++) {
    uint32_t from = stage->nodes.items[n].last, runs[2], nodes[2] = {end, NO_NODE};
    for (unsigned k = live_successors(plan, from, runs); k-- > 0;) {
      nodes[k] = stage->node_of[runs[k]] == NO_NODE ? end : stage->node_of[runs[k]];
      if (!is_cut(plan, from, runs[k])) continue;
      nodes[k] = (uint32_t)stage->nodes.count;
      VEC_PUSH(&stage->nodes, (StageNode){.kind = NODE_STUB,
                                          .first = runs[k],
                                          .last = from,
                                          .is_barrier = ends_in_barrier(plan, from)});
      require_stage(plan, runs[k]);
    }
    memcpy(stage->nodes.items[n].successors, nodes, sizeof nodes);
  }
  VEC_PUSH(&stage->nodes, (StageNode){.kind = NODE_END});
  for (uint32_t n = 0; n < count; n++)
    for (uint32_t *to = stage->nodes.items[n].successors, k = 0; k < 2; k++)
      if (to[k] == end) to[k] = (uint32_t)stage->nodes.count - 1;
}

bool plan_stages(Blueprint *plan) {
  find_live_runs(plan);
  join_runs(plan);
  if (!plan->runs[plan->graph->functions.items[0].entry].is_live || !cut_loops(plan)) return false;
  VEC_FOR_EACH (function, &plan->graph->functions)
    if (plan->runs[function->entry].is_live) require_stage(plan, function->entry);
  size_t nodes = 0;
  for (size_t i = 0; i < plan->stages.count && nodes <= MOST_NODES; i++) {
    Stage stage = plan->stages.items[i];
    list_nodes(plan, &stage);
    link_nodes(plan, &stage);
    plan->stages.items[i] = stage;
    nodes += stage.nodes.count;
  }
  return nodes <= MOST_NODES;
}
