// Numbers the steps, and copies their sites into the table that outlives the graph.
#include "gpu/ir/pass/passes.h"

static bool orders_finely(const Graph *graph, const Step *step) {
  return step->op == OP_FENCE || step->site.order >= ORDER_ACQUIRE ||
         (step->op == OP_BARRIER && !graph_equals(graph, step->in[BARRIER_THREADS], 0));
}

void number_sites(Graph *graph) {
  KernelInfo *info = graph->info;
  VEC_FOR_EACH (run, &graph->runs) {
    uint32_t start = info->site_count;
    VEC_FOR_EACH (step, &run->steps) {
      step->number = info->site_count++;
      step->site.run_start = start;
      step->site.uses_result = step->op == OP_ATOMIC && step->out_count;
      info->has_fine_ordering |= orders_finely(graph, step);
      info->polls |= step->polls;
    }
  }
  Site *sites = ARENA_NEW(graph->lasting, Site, info->site_count);
  FOR_EACH_STEP (step, graph) sites[step->number] = step->site;
  info->sites = sites;
}
