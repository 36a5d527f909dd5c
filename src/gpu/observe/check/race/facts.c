#include "gpu/observe/check/race/facts.h"

#include "gpu/engine/kernel.h"
#include "gpu/ir/analysis/edges.h"

static void find_write_back(const Run *run, const Step *store, SiteFacts *sites) {
  enum { REACH = 32 };
  for (const Step *load = store; load > run->steps.items && store - load < REACH;)
    if ((--load)->op == OP_LOAD && steps_share_address(load, store))
      sites[load->number].written_back_at = store->site.where;
}

static bool may_reach_shared(const Step *step) {
  return op_is_access(step->op) && step->detail.access.may_be_shared;
}

static bool is_block_barrier(const Graph *graph, const Step *step) {
  return step->op == OP_BARRIER && !step->detail.control.may_diverge &&
         graph_equals(graph, step->in[BARRIER_THREADS], 0);
}

// An interval is what threads can execute from the start, or from a barrier, to their next barrier.
// Returns for each run the kinds of access to shared memory in the intervals that it is part of.
static uint64_t *find_kinds_between_barriers(const Graph *graph) {
  size_t count = graph->runs.count;
  uint64_t *ahead = alloc_zeroed(count, sizeof *ahead), *kinds = alloc_zeroed(count, sizeof *kinds);
  Edges forward = {0}, backward = {0};
  for (uint32_t r = 0; r < count; r++) {
    const Run *run = graph_run(graph, r);
    VEC_FOR_EACH (step, &run->steps)
      ahead[r] |= may_reach_shared(step) ? 1U << step->site.access : 0;
    if (is_block_barrier(graph, run_last_step(run))) continue;
    uint32_t successors[2];
    for (unsigned k = run_successors(run, successors); k-- > 0;) {
      edges_add(&forward, r, successors[k]);
      edges_add(&backward, successors[k], r);
    }
  }
  edges_index(&forward, count);
  edges_index(&backward, count);
  edges_spread(&backward, ahead);
  kinds[0] = ahead[0];
  VEC_FOR_EACH (run, &graph->runs) {
    if (is_block_barrier(graph, run_last_step(run))) kinds[run->next] = ahead[run->next];
  }
  edges_spread(&forward, kinds);
  edges_free(&forward);
  edges_free(&backward);
  free(ahead);
  return kinds;
}

static void find_lone_shared_accesses(const Graph *graph, SiteFacts *sites) {
  if (graph->functions.count > 1) return;
  uint64_t *kinds = find_kinds_between_barriers(graph);
  for (uint32_t r = 0; r < graph->runs.count; r++)
    VEC_FOR_EACH (step, &graph_run(graph, r)->steps) {
      sites[step->number].alone_in_shared =
          may_reach_shared(step) && step->op != OP_STORE && kinds[r] == 1U << step->site.access;
    }
  free(kinds);
}

const RaceFacts *race_facts_find(Arena *arena, const Kernel *kernel) {
  const Graph *graph = &kernel->graph;
  RaceFacts *facts = ARENA_NEW(arena, RaceFacts, 1);
  facts->sites = ARENA_NEW(arena, SiteFacts, graph->info->site_count);
  facts->narrowest_scope = SCOPE_DEVICE;
  find_lone_shared_accesses(graph, facts->sites);
  VEC_FOR_EACH (run, &graph->runs) {
    VEC_FOR_EACH (step, &run->steps) {
      if (step->op == OP_STORE) find_write_back(run, step, facts->sites);
      if (step->site.order != ORDER_WEAK && step->site.scope == SCOPE_BLOCK)
        facts->narrowest_scope = SCOPE_BLOCK;
      if (step->site.order == ORDER_WEAK || step->site.scope == SCOPE_BLOCK)
        facts->plain_roots |= roots_of_step(&kernel->roots, step);
    }
  }
  return facts;
}
