// Finds the arithmetic that only the toolchain's checks need. It is no part of the user's program,
// so it stands for no instruction of a card.
#include "gpu/ir/analysis/needed.h"
#include "gpu/ir/pass/passes.h"

void disown_checks(Graph *graph) {
  uint64_t *is_needed = find_needed_values(graph, false);
  FOR_EACH_STEP (step, graph) {
    if (op_is_lanewise(step->op) && !is_needed[step->out[0]]) step->site.unit = UNIT_NONE;
  }
  free(is_needed);
}
