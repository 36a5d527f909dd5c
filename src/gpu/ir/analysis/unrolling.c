#include "gpu/ir/analysis/unrolling.h"

#include "gpu/ir/analysis/control_flow.h"
#include "gpu/ir/analysis/edges.h"
#include "gpu/ir/windows.h"

static bool counts_by_constant(const Graph *graph, const Run *head) {
  VEC_FOR_EACH (phi, &head->phis) {
    const Step *next = graph_step_of(graph, phi->in[head->predecessor_count - 1]);
    if (next && next->op == OP_add_u32 && graph_is_constant(graph, next->in[1])) return true;
    if (next && next->op == OP_add_u64 && graph_is_constant(graph, next->in[1])) return true;
  }
  return false;
}

bool is_unrollable_loop(const Graph *graph, uint32_t first, uint32_t last) {
  const Run *head = graph_run(graph, first), *end = graph_run(graph, last);
  if (head->loop == NO_LOOP || graph->loops.items[head->loop].head != first) return false;
  uint32_t latch = graph->loops.items[head->loop].latch;
  bool only_returns = (end->next == latch || end->taken == latch) &&
                      graph_run(graph, latch)->steps.items->op == OP_JUMP;
  return (last == latch || only_returns) && run_last_step(end)->op != OP_BARRIER &&
         counts_by_constant(graph, head);
}

// A branch that leaves a loop decides its length, and any other which way a phi is reached.
static void follow_branch(const Graph *graph, uint32_t r, Edges *flow) {
  const Run *run = graph_run(graph, r);
  const Step *branch = run_last_step(run);
  if (branch->op != OP_BRANCH) return;
  uint32_t decided = run->post_dominators.parent;
  const Loop *loop = run->loop == NO_LOOP ? NULL : &graph->loops.items[run->loop];
  if (loop && !(loop_contains(loop, run->next) && loop_contains(loop, run->taken)))
    decided = loop->head;
  if (decided != NO_RUN)
    VEC_FOR_EACH (phi, &graph_run(graph, decided)->phis) edges_add(flow, branch->in[0], phi->out);
}

// By value: whether only a run of the kernel can tell it.
static uint64_t *find_unknown(const Graph *graph) {
  uint64_t *is_unknown = alloc_zeroed(graph->values.count, sizeof *is_unknown);
  Edges flow = {0};
  for (Value value = 0; value < graph->values.count; value++)
    is_unknown[value] = graph_value(graph, value)->definer == DEFINED_AS_PRESET &&
                        !graph_is_constant(graph, value) &&
                        !graph_is_preset(graph, value, PRESET_FRAME);
  for (uint32_t r = 0; r < graph->runs.count; r++) {
    const Run *run = graph_run(graph, r);
    VEC_FOR_EACH (phi, &run->phis)
      for (uint32_t k = 0; k < run->predecessor_count; k++) edges_add(&flow, phi->in[k], phi->out);
    VEC_FOR_EACH (step, &run->steps)
      for (unsigned i = 0; i < step->out_count; i++) {
        is_unknown[step->out[i]] = !op_is_lanewise(step->op);
        for (unsigned k = 0; k < step->in_count; k++) edges_add(&flow, step->in[k], step->out[i]);
      }
    follow_branch(graph, r, &flow);
  }
  edges_index(&flow, graph->values.count);
  edges_spread(&flow, is_unknown);
  edges_free(&flow);
  return is_unknown;
}

bool *find_unrollable_frames(const Graph *graph) {
  bool *is_unrollable = alloc_zeroed(graph->functions.count, sizeof *is_unrollable);
  if (graph->functions.count == 1 && !graph->info->local_bytes) return is_unrollable;
  bool *stays = alloc_zeroed(graph->functions.count, sizeof *stays);
  uint64_t *is_unknown = find_unknown(graph);
  VEC_FOR_EACH (run, &graph->runs)
    VEC_FOR_EACH (step, &run->steps) {
      if (!op_is_access(step->op) || step->detail.access.window != LOCAL_WINDOW) continue;
      stays[run->function] |= is_unknown[step->in[ACCESS_INDEX]] || step->site.order != ORDER_WEAK;
      is_unrollable[run->function] |=
          run->loop != NO_LOOP && !graph_is_constant(graph, step->in[ACCESS_INDEX]);
    }
  for (size_t f = 0; f < graph->functions.count; f++) is_unrollable[f] &= !stays[f];
  free(is_unknown);
  free(stays);
  return is_unrollable;
}

uint32_t function_local_bytes(const DeviceFunction *function) {
  const PtxFunction *ptx = function->linked.function;
  uint32_t bytes = 0;
  for (size_t i = 0; i < ptx->variable_count; i++)
    if (ptx->variables[i]->space == PTX_LOCAL) bytes += (uint32_t)ptx->variables[i]->bytes;
  return bytes;
}
