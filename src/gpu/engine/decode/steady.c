// Finds the steady values: those, such as most loop counters, that are computed only from each
// other and from what is the same for the whole block. Threads that keep in step agree on them.
#include "gpu/engine/decode/graph.h"

static bool is_common(const ValueInfo *info) {
  return info->is_steady || !(info->varies & VARIES_BY_THREAD);
}

// Returns whether it ruled out a value that had been taken for steady.
static bool rule_out(const Graph *graph, const Run *run, const Step *step) {
  bool is_steady = op_is_lanewise(step->op) && run->function == 0, changed = false;
  for (unsigned k = 0; k < step->in_count; k++)
    is_steady &= is_common(graph_value(graph, step->in[k]));
  for (unsigned k = 0; !is_steady && k < step->out_count; k++) {
    changed |= graph_value(graph, step->out[k])->is_steady;
    graph_value(graph, step->out[k])->is_steady = false;
  }
  return changed;
}

void find_steady_values(Graph *graph) {
  VEC_FOR_EACH (info, &graph->values) info->is_steady = info->definitions > 0;
  for (bool changed = true; changed;) {
    changed = false;
    VEC_FOR_EACH (run, &graph->runs) {
      VEC_FOR_EACH (step, &run->steps) changed |= rule_out(graph, run, step);
    }
  }
}
