// Finds the toolchain's tests of indices that no block of this shape can fail. Clang has dropped
// those that it could prove without knowing how far threadIdx goes.
#include "gpu/engine/compile/plan/blueprint.h"

static bool always_passes(const Blueprint *plan, Forms *forms, const Step *test, uint32_t run) {
  const Guard *guards;
  AffineForm index;
  uint64_t length;
  if (!forms_reach(forms, run, &guards)) return true;
  if (test->detail.check->kind > CHECK_WRITE || !known_bits(plan, test->in[CHECK_B], &length) ||
      !form_of_value(forms, test->in[CHECK_A], &index))
    return false;
  SumRange range = form_range(forms, &index, guards);
  return range.lowest >= 0 && range.highest < length;
}

void plan_proofs(Blueprint *plan) {
  const Graph *graph = plan->graph;
  const uint32_t *block = plan->options.block;
  plan->is_proved = ARENA_NEW(&plan->arena, bool, graph->info->site_count);
  Forms *forms =
      analyze_forms(graph, (LaunchConstants){.grid = {INT32_MAX, INT32_MAX, INT32_MAX},
                                             .block = {plan->row_threads, block[1], block[2]},
                                             .has_only_block = true});
  for (uint32_t run = 0; run < graph->runs.count; run++)
    VEC_FOR_EACH (step, &graph_run(graph, run)->steps) {
      if (step->op == OP_CHECK)
        plan->is_proved[step->number] =
            !plan->options.is_checked || always_passes(plan, forms, step, run);
    }
  forms_free(forms);
}
