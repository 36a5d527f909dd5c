// Tells apart the loops that wait: for memory, which the host or another kernel may have to change,
// or for a clock.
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

// Of a step that watches memory. One that takes a lock waits for a thread of its own launch.
static bool only_reads(const Graph *graph, const Step *step) {
  if (step->op == OP_LOAD) return true;
  AtomicOp op = step->detail.access.atomic_op;
  if (op == ATOMIC_CAS) return step->in[ACCESS_DATA] == step->in[ACCESS_DATA + 1];
  return (op == ATOMIC_ADD || op == ATOMIC_OR) && graph_equals(graph, step->in[ACCESS_DATA], 0);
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

typedef struct {
  const Graph *graph;
  const Loop *loop;
  bool polls;            // it watches memory
  uint32_t *last_traced; // by value: the loop's head + 1
} ExitTrace;

// What a watching step saw may also come through the block's memory, or from another thread.
static bool may_carry_news(const Graph *graph, const Step *step) {
  if (step->op != OP_LOAD) return step->op == OP_COLLECT || watches_memory(graph, step);
  return step->polls || step->detail.access.window;
}

// Follows the conditions back through the loop's own arithmetic, and empties them. Returns whether
// they depend on what it watches. In a loop that watches nothing, the clocks on the way are delays.
static bool trace_exits(const ExitTrace *trace, Conditions *left) {
  const Graph *graph = trace->graph;
  bool ends_by_news = !left->count;
  while (left->count) {
    Value value = left->items[--left->count];
    if (trace->last_traced[value] == trace->loop->head + 1 ||
        !is_made_in(graph, trace->loop, value))
      continue;
    trace->last_traced[value] = trace->loop->head + 1;
    Step *step = graph_step_of(graph, value);
    if (!step) {
      uint32_t run = graph_value(graph, value)->run;
      for (uint32_t k = 0; k < graph_run(graph, run)->predecessor_count; k++) {
        Value way = graph_phi_of(graph, value)->in[k];
        // A flag that a branch sets.
        ends_by_news |= graph->loops.items[graph_run(graph, run)->loop].head != run &&
                        graph_is_constant(graph, way);
        VEC_PUSH(left, way);
      }
    } else if (op_is_lanewise(step->op)) {
      for (unsigned k = 0; k < step->in_count; k++) VEC_PUSH(left, step->in[k]);
    } else {
      if (step->op == OP_CLOCK && !trace->polls) step->detail.clock.is_delay = true;
      ends_by_news |= may_carry_news(graph, step);
    }
  }
  return ends_by_news;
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
      watch.watches_address |= only_reads(graph, step) && step->detail.access.wrap == UINT64_MAX &&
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
  uint32_t *last_traced = alloc_zeroed(graph->values.count, sizeof *last_traced);
  for (uint32_t number = 0; number < graph->loops.count; number++) {
    const Loop *loop = &graph->loops.items[number];
    Conditions exits = list_exits(graph, loop);
    LoopWatch watch = survey(graph, loop);
    if (trace_exits(&(ExitTrace){graph, loop, watch.watches, last_traced}, &exits) &&
        watch.watches) {
      graph->info->may_wait = true;
      graph->info->watches_address |= watch.watches_address;
      mark_backoffs(graph, loop, number);
    }
    VEC_FREE(&exits);
  }
  free(last_traced);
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
