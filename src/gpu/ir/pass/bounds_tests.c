// Finds the tests of array indices that the toolchain adds for the checks. They are no part of the
// user's program, so they stand for no instruction of a card.
#include "gpu/ir/pass/passes.h"

void disown_bounds_tests(Graph *graph) {
  bool *reports = alloc_zeroed(graph->runs.count, sizeof *reports);
  for (uint32_t r = 0; r < graph->runs.count; r++)
    VEC_FOR_EACH (step, &graph_run(graph, r)->steps) reports[r] |= step->op == OP_BAD_INDEX;
  VEC_FOR_EACH (run, &graph->runs) {
    Step *branch = run_last_step(run);
    if (branch->op != OP_BRANCH || !(reports[run->next] || reports[run->taken])) continue;
    run->in_bounds = reports[run->next] ? run->taken : run->next;
    branch->site.unit = UNIT_NONE;
    Step *test = graph_step_of(graph, branch->in[0]);
    if (test) test->site.unit = UNIT_NONE;
  }
  free(reports);
}
