#include "gpu/ir/analysis/needed.h"

#include "gpu/ir/analysis/edges.h"

uint64_t *find_needed_values(const Graph *graph, bool with_checks) {
  uint64_t *is_needed = alloc_zeroed(graph->values.count, sizeof *is_needed);
  Edges operands = {0};
  VEC_FOR_EACH (run, &graph->runs) {
    VEC_FOR_EACH (phi, &run->phis)
      for (uint32_t k = 0; k < run->predecessor_count; k++)
        edges_add(&operands, phi->out, phi->in[k]);
    VEC_FOR_EACH (step, &run->steps)
      for (unsigned k = 0; k < step->in_count; k++) {
        if (op_is_lanewise(step->op) || (step->op == OP_UNSET && k == CHECK_A && !with_checks))
          edges_add(&operands, step->out[0], step->in[k]);
        else if (with_checks || (step->op != OP_CHECK && step->op != OP_UNSET))
          is_needed[step->in[k]] = true;
      }
  }
  edges_index(&operands, graph->values.count);
  edges_spread(&operands, is_needed);
  edges_free(&operands);
  return is_needed;
}
