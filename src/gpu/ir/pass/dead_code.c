// Removes the arithmetic and the phis that no other kind of step depends on. A load stays, since it
// may fault or race. An atomic loses a result that nothing uses.
#include "gpu/ir/analysis/needed.h"
#include "gpu/ir/pass/passes.h"

void remove_dead_code(Graph *graph) {
  uint64_t *is_needed = find_needed_values(graph, true);
  VEC_FOR_EACH (run, &graph->runs) {
    VEC_FOR_EACH (phi, &run->phis) {
      if (!is_needed[phi->out]) phi->out = NO_VALUE;
    }
    VEC_FOR_EACH (step, &run->steps) {
      if (!step->out_count || is_needed[step->out[0]]) continue;
      if (op_is_lanewise(step->op)) step->op = OP_NONE;
      if (step->op != OP_ATOMIC) continue;
      step->out_count = 0;
      step->polls = false;
    }
  }
  free(is_needed);
}
