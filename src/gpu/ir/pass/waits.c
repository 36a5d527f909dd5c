// Tells apart the loops that wait: for memory, which the host or another kernel may have to change,
// or for a clock.
#include "gpu/ir/analysis/affine.h"
#include "gpu/ir/analysis/control_flow.h"
#include "gpu/ir/pass/passes.h"

typedef VEC(Value) Conditions;

static bool is_made_in(const Graph *graph, const Loop *loop, Value value) {
  const ValueInfo *info = graph_value(graph, value);
  return info->definer >= DEFINED_BY_PHI && loop_contains(loop, info->run);
}

// A ticket, or a compare-and-swap that retries with what it saw, gets on by itself.
static bool watches_memory(const Graph *graph, const Step *step) {
  if (!step->polls || !op_is_access(step->op)) return false;
  if (step->op == OP_LOAD) return true;
  Value operand = step->in[ACCESS_DATA];
  switch (step->detail.access.atomic_op) {
  case ATOMIC_ADD: return graph_equals(graph, operand, 0);
  case ATOMIC_INC:
  case ATOMIC_DEC: return false;
  default: return graph_value(graph, operand)->definer == DEFINED_AS_PRESET;
  }
}

// Those of the branches that leave the loop.
static Conditions list_exits(const Graph *graph, const Loop *loop) {
  Conditions exits = {0};
  for (uint32_t r = loop->head; r <= loop->latch; r++) {
    const Run *run = graph_run(graph, r);
    if (run_last_step(run)->op == OP_BRANCH &&
        !(loop_contains(loop, run->next) && loop_contains(loop, run->taken)))
      VEC_PUSH(&exits, run_last_step(run)->in[0]);
  }
  return exits;
}

// Follows the conditions back through the loop's own arithmetic, and empties them.
static void mark_delays(const Graph *graph, const Loop *loop, Conditions *left, bool *is_seen) {
  while (left->count) {
    Value value = left->items[--left->count];
    if (is_seen[value] || !is_made_in(graph, loop, value)) continue;
    is_seen[value] = true;
    Step *step = graph_step_of(graph, value);
    if (!step) {
      uint32_t ways = graph_run(graph, graph_value(graph, value)->run)->predecessor_count;
      for (uint32_t k = 0; k < ways; k++) VEC_PUSH(left, graph_phi_of(graph, value)->in[k]);
    } else if (step->op == OP_CLOCK) {
      step->detail.clock.is_delay = true;
    } else if (op_is_lanewise(step->op)) {
      for (unsigned k = 0; k < step->in_count; k++) VEC_PUSH(left, step->in[k]);
    }
  }
}

typedef struct {
  bool watches, watches_address;
} LoopWatch;

static LoopWatch survey(const Graph *graph, const Loop *loop) {
  LoopWatch watch = {0};
  for (uint32_t r = loop->head; r <= loop->latch; r++)
    VEC_FOR_EACH (step, &graph_run(graph, r)->steps) {
      if (!watches_memory(graph, step)) continue;
      watch.watches = true;
      watch.watches_address |= step->op == OP_LOAD && step->detail.access.wrap == UINT64_MAX &&
                               !is_made_in(graph, loop, step->in[ACCESS_INDEX]);
    }
  return watch;
}

static void mark_backoffs(const Graph *graph, const Loop *loop, uint32_t number) {
  for (uint32_t r = loop->head; r <= loop->latch; r++)
    VEC_FOR_EACH (step, &graph_run(graph, r)->steps)
      if (step->op == OP_CLOCK && graph_run(graph, r)->loop == number)
        step->detail.clock.is_backoff = true;
}

static void judge_loops(const Graph *graph) {
  KernelInfo *info = graph->info;
  Variation *varies = analyze_variation(graph);
  bool *is_seen = alloc_zeroed(graph->values.count, sizeof *is_seen);
  for (uint32_t number = (uint32_t)graph->loops.count; number-- > 0;) {
    const Loop *loop = &graph->loops.items[number];
    Conditions exits = list_exits(graph, loop);
    bool ends_by_state = !exits.count;
    VEC_FOR_EACH (exit, &exits) ends_by_state |= varies[*exit] & VARIES_BY_STATE;
    LoopWatch watch = survey(graph, loop);
    if (!watch.watches) {
      mark_delays(graph, loop, &exits, is_seen);
    } else if (ends_by_state) {
      info->may_wait = true;
      info->watches_address |= watch.watches_address;
      mark_backoffs(graph, loop, number);
    }
    VEC_FREE(&exits);
  }
  free(is_seen);
  free(varies);
}

void classify_waits(Graph *graph) {
  KernelInfo *info = graph->info;
  bool matters = false;
  FOR_EACH_STEP (step, graph) {
    matters |= step->op == OP_CLOCK || watches_memory(graph, step);
    // Any caller may have it in a loop.
    info->may_wait |= step_run->function && watches_memory(graph, step);
    info->launches |= step->op == OP_DEVICE_CALL;
  }
  if (matters) judge_loops(graph);
  // libcu++ paces its waits by the timer.
  FOR_EACH_STEP (step, graph)
    info->times_itself |=
        step->op == OP_CLOCK && step->out_count && !(info->may_wait && step->detail.clock.is_timer);
}
