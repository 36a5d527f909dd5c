// Removes the arithmetic and the phis that no other kind of step depends on. A load stays, since it
// may fault or race. An atomic loses a result that nothing uses.
#include "gpu/ir/analysis/edges.h"
#include "gpu/ir/pass/passes.h"

static uint64_t *find_needed(const Graph *graph) {
  uint64_t *is_needed = alloc_zeroed(graph->values.count, sizeof *is_needed);
  Edges operands = {0};
  VEC_FOR_EACH (run, &graph->runs) {
    VEC_FOR_EACH (phi, &run->phis)
      for (uint32_t k = 0; k < run->predecessor_count; k++)
        edges_add(&operands, phi->out, phi->in[k]);
    VEC_FOR_EACH (step, &run->steps)
      for (unsigned k = 0; k < step->in_count; k++) {
        if (op_is_lanewise(step->op))
          edges_add(&operands, step->out[0], step->in[k]);
        else
          is_needed[step->in[k]] = true;
      }
  }
  edges_index(&operands, graph->values.count);
  edges_spread(&operands, is_needed);
  edges_free(&operands);
  return is_needed;
}

void remove_dead_code(Graph *graph) {
  uint64_t *is_needed = find_needed(graph);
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
