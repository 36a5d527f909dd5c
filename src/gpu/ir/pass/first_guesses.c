// The usual compare-and-swap loop starts from a plain load. That value is only a guess, which the
// swap then verifies, so the load becomes the relaxed atomic one that it is meant as.
#include "gpu/ir/pass/passes.h"

static void relax_source(const Graph *graph, const Step *swap, Value guess, int hops) {
  enum { MOST_OPERANDS = 8 };
  Step *load = graph_step_of(graph, guess);
  if (load && load->op == OP_LOAD && load->out[0] == guess && load->site.order <= ORDER_VOLATILE &&
      steps_share_address(load, swap))
    load->site.order = ORDER_RELAXED;
  const Phi *phi = graph_phi_of(graph, guess);
  if (!phi || !hops) return;
  uint32_t count = graph_run(graph, graph_value(graph, guess)->run)->predecessor_count;
  for (uint32_t k = 0; k < count && k < MOST_OPERANDS; k++)
    relax_source(graph, swap, phi->in[k], hops - 1);
}

void relax_first_guesses(Graph *graph) {
  enum { MOST_PHIS = 3 };
  FOR_EACH_STEP (step, graph) {
    if (step->op == OP_ATOMIC && step->detail.access.atomic_op == ATOMIC_CAS)
      relax_source(graph, step, step->in[ACCESS_DATA], MOST_PHIS);
  }
}
