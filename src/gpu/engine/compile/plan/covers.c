// A kernel that stores to shared memory only where a comparison says so, as a sort does, would have
// a new hash in every block. If the thread has loaded those bytes since the last barrier, that load
// *covers* the store: it is verified as though it were one, and the store is left out.
#include "gpu/engine/compile/plan/blueprint.h"
#include "gpu/ir/analysis/updates.h"
#include "gpu/ir/windows.h"

static bool has_warp_barriers(const Graph *graph) {
  FOR_EACH_STEP (step, graph)
    if (step->op == OP_MATRIX_ORDER ||
        (step->op == OP_COLLECTIVE && step->detail.control.mode == WARP_SYNC))
      return true;
  return false;
}

static bool share_all_stages(const Blueprint *plan, uint32_t earlier, uint32_t later) {
  VEC_FOR_EACH (stage, &plan->stages)
    if (stage->node_of[later] != NO_NODE && stage->node_of[earlier] == NO_NODE) return false;
  return true;
}

static bool data_steers_between(const Blueprint *plan, uint32_t earlier, uint32_t later) {
  for (uint32_t r = later; r != earlier;) {
    r = graph_run(plan->graph, r)->dominators.parent;
    const Step *last = run_last_step(graph_run(plan->graph, r));
    if (last->op == OP_BRANCH && plan->varies[last->in[0]] & VARIES_BY_STATE) return true;
  }
  return false;
}

void plan_covers(Blueprint *plan) {
  const Graph *graph = plan->graph;
  plan->covers = ARENA_NEW(&plan->arena, uint8_t, graph->info->site_count);
  if (!plan->options.is_checked || has_warp_barriers(graph)) return;
  FOR_EACH_STEP (step, graph) {
    if (step->op != OP_STORE || step->detail.access.window != SHARED_WINDOW || step_run->function)
      continue;
    uint32_t earlier, later = (uint32_t)(step_run - graph->runs.items);
    const Step *load = load_before_store(graph, step_run, step, &earlier);
    if (!load || !share_all_stages(plan, earlier, later) ||
        !data_steers_between(plan, earlier, later))
      continue;
    plan->covers[load->number] = COVERS_STORE;
    plan->covers[step->number] = IS_COVERED;
  }
}
