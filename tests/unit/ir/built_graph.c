#include "built_graph.h"

#include "ptx_kernel.h"
#include "unit.h"

static struct {
  Arena arena;
  Linker linker;
  Graph graph;
} built;

int forget_graph(void **unused) {
  (void)unused;
  graph_free(&built.graph);
  link_free(&built.linker);
  arena_free(&built.arena);
  memset(&built, 0, sizeof built);
  return 0;
}

Graph *try_graph(GraphOptions options, const char *body, Diag *diag) {
  forget_graph(NULL);
  const char *text = ptx_kernel(&built.arena, body);
  const PtxModule *ptx = ptx_parse(&built.arena, text, strlen(text), options.warp_size, diag);
  assert_string_equal(diag->message, "");
  const LinkedModule *module = link_add_module(&built.linker, ptx);
  options.lasting = &built.arena;
  LinkedFunction kernel = {module, map_get_name(&module->functions, "k")};
  return graph_build(&built.graph, kernel, &options, diag) ? &built.graph : NULL;
}

Graph *graph_after(const char *last, const char *body) {
  Diag diag = {0};
  Graph *graph =
      try_graph((GraphOptions){PTX_WARP_SIZE, .last = last, .dump.passes = ""}, body, &diag);
  assert_string_equal(diag.message, "");
  return graph;
}

size_t count_steps(const Graph *graph, Op op) {
  size_t count = 0;
  FOR_EACH_STEP (step, graph) count += step->op == op;
  return count;
}

size_t count_phis(const Graph *graph) {
  size_t count = 0;
  VEC_FOR_EACH (run, &graph->runs) count += run->phis.count;
  return count;
}

Step *nth_step(const Graph *graph, Op op, size_t skipped) {
  FOR_EACH_STEP (step, graph) {
    if (step->op == op && !skipped--) return step;
  }
  fail_msg("too few steps of %s", op_name(op));
  abort();
}

Value stored_value(const Graph *graph, size_t skipped) {
  return nth_step(graph, OP_STORE, skipped)->in[ACCESS_DATA];
}

uint32_t run_of(const Graph *graph, const Step *step) {
  uint32_t run = 0;
  while (step < graph_run(graph, run)->steps.items || step > run_last_step(graph_run(graph, run)))
    run++;
  return run;
}
