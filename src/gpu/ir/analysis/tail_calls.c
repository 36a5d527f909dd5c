#include "gpu/ir/analysis/tail_calls.h"

#include "gpu/ir/analysis/unrolling.h"

static bool calls_itself(const Graph *graph, const Run *run) {
  const Step *call = run_last_step(run);
  LinkedFunction own = graph->functions.items[run->function].linked;
  return call->op == OP_CALL &&
         graph_equals(graph, call->in[0], link_function_address(own.module, own.function));
}

// Results come and go through the thread's stack, by the instructions for parameters.
static bool passes_result(const Step *step) {
  return op_is_access(step->op) && strstr(step->site.spelling, ".param");
}

static bool accumulates(Op op) {
  return op == OP_add_u32 || op == OP_add_u64 || op == OP_mul_lo_u32 || op == OP_mul_lo_u64 ||
         op == OP_mad_lo_u32;
}

// `follows` marks the values that come from this call's result, with `call`.
static bool is_harmless(const Step *step, uint32_t *follows, uint32_t call) {
  bool uses_result = false;
  for (unsigned k = 0; k < step->in_count; k++) uses_result |= follows[step->in[k]] == call;
  for (unsigned k = 0; k < step->out_count; k++)
    if (uses_result || passes_result(step)) follows[step->out[k]] = call;
  if (passes_result(step) || step->op == OP_JUMP || step->op == OP_RETURN) return true;
  return uses_result ? accumulates(step->op) : op_is_lanewise(step->op) || step->op == OP_LOAD;
}

static bool only_returns_after(const Graph *graph, uint32_t r, uint32_t *follows) {
  enum { MOST_RUNS = 8 };
  const Run *run = graph_run(graph, r);
  for (int i = 0; i < MOST_RUNS && run->next != NO_RUN; i++) {
    run = graph_run(graph, run->next);
    VEC_FOR_EACH (phi, &run->phis)
      for (uint32_t k = 0; k < run->predecessor_count; k++)
        if (follows[phi->in[k]] == r + 1) follows[phi->out] = r + 1;
    VEC_FOR_EACH (step, &run->steps)
      if (!is_harmless(step, follows, r + 1)) return false;
  }
  return run_last_step(run)->op == OP_RETURN;
}

const bool *find_tail_calls(const Graph *graph) {
  bool *is_tail = ARENA_NEW(graph->lasting, bool, graph->info->site_count);
  uint32_t *follows = alloc_zeroed(graph->values.count, sizeof *follows);
  for (uint32_t r = 0; r < graph->runs.count; r++) {
    const Run *run = graph_run(graph, r);
    // A function with variables in memory may have passed their addresses on.
    if (calls_itself(graph, run) && !function_local_bytes(&graph->functions.items[run->function]))
      is_tail[run_last_step(run)->number] = only_returns_after(graph, r, follows);
  }
  free(follows);
  return is_tail;
}
