// Facts about a kernel that spare observers work, or tell them how a card would run it.
#include "gpu/engine/decode/graph.h"

static bool has_same_address(const Step *a, const Step *b) {
  return a->in[ACCESS_INDEX] == b->in[ACCESS_INDEX] && a->in[ACCESS_BASE] == b->in[ACCESS_BASE] &&
         a->detail.access.offset == b->detail.access.offset;
}

static void find_write_back(const Run *run, const Step *store) {
  enum { REACH = 32 };
  for (Step *load = (Step *)store; load > run->steps.items && store - load < REACH;)
    if ((--load)->op == OP_LOAD && has_same_address(load, store))
      load->site.written_back_at = store->site.where;
}

static bool is_copied_to(const Graph *graph, Value from, Value to, int hops) {
  if (from == to) return true;
  VEC_FOR_EACH (run, &graph->runs) {
    VEC_FOR_EACH (step, &run->steps) {
      if (hops && step_is_move(step) && step->in[0] == from &&
          is_copied_to(graph, step->out[0], to, hops - 1))
        return true;
    }
  }
  return false;
}

// The usual compare-and-swap loop starts from a plain load. That value is only a guess, which the
// swap then verifies, so the load counts as atomic.
static void excuse_first_guesses(const Graph *graph, const Step *swap) {
  enum { MOST_COPIES = 3 };
  VEC_FOR_EACH (run, &graph->runs) {
    VEC_FOR_EACH (load, &run->steps) {
      if (load->op == OP_LOAD && load->site.order <= ORDER_VOLATILE &&
          has_same_address(load, swap) &&
          is_copied_to(graph, load->out[0], swap->in[ACCESS_DATA], MOST_COPIES))
        load->site.order = ORDER_RELAXED;
    }
  }
}

static bool may_reach_shared(const Step *step) {
  return op_is_access(step->op) && step->detail.access.may_be_shared;
}

static bool counts_threads(const Graph *graph, const Step *barrier) {
  return !graph_is_constant(graph, barrier->in[1]) ||
         graph_value(graph, barrier->in[1])->preset.bits;
}

static bool is_block_barrier(const Graph *graph, const Step *step) {
  return step->op == OP_BARRIER && !step->detail.control.may_diverge &&
         !counts_threads(graph, step);
}

// Visits what threads can execute between `start` and their next barrier, and adds the kinds of
// access to shared memory that occur there to each of its runs.
static void visit_interval(const Graph *graph, uint32_t start, uint32_t *visited, uint8_t *kinds) {
  VEC(uint32_t) members = {0};
  unsigned seen = 0;
  visited[start] = start + 1;
  VEC_PUSH(&members, start);
  for (size_t i = 0; i < members.count; i++) {
    const Run *run = &graph->runs.items[members.items[i]];
    VEC_FOR_EACH (step, &run->steps) seen |= may_reach_shared(step) ? 1U << step->site.access : 0;
    if (is_block_barrier(graph, &VEC_LAST(&run->steps))) continue;
    uint32_t successors[] = {run->next, run->taken};
    for (size_t k = 0; k < COUNT_OF(successors); k++) {
      if (successors[k] == NO_RUN || visited[successors[k]] == start + 1) continue;
      visited[successors[k]] = start + 1;
      VEC_PUSH(&members, successors[k]);
    }
  }
  VEC_FOR_EACH (member, &members) kinds[*member] |= (uint8_t)seen;
  VEC_FREE(&members);
}

static void find_lone_shared_accesses(Graph *graph) {
  if (graph->functions.count > 1) return;
  uint32_t *visited = alloc_zeroed(graph->runs.count, sizeof *visited);
  uint8_t *kinds = alloc_zeroed(graph->runs.count, 1);
  visit_interval(graph, 0, visited, kinds);
  VEC_FOR_EACH (run, &graph->runs) {
    if (is_block_barrier(graph, &VEC_LAST(&run->steps)) && visited[run->next] != run->next + 1)
      visit_interval(graph, run->next, visited, kinds);
  }
  for (size_t r = 0; r < graph->runs.count; r++) {
    VEC_FOR_EACH (step, &graph->runs.items[r].steps) {
      step->site.alone_in_shared =
          may_reach_shared(step) && step->op != OP_STORE && kinds[r] == 1U << step->site.access;
    }
  }
  free(visited);
  free(kinds);
}

bool reports_bad_index(const Graph *graph, uint32_t run) {
  VEC_FOR_EACH (step, &graph->runs.items[run].steps) {
    if (step->op == OP_BAD_INDEX) return true;
  }
  return false;
}

// The tests that the compiler adds for the checks are no part of the user's program.
static void disown_bounds_tests(const Graph *graph) {
  VEC_FOR_EACH (run, &graph->runs) {
    Step *branch = &VEC_LAST(&run->steps);
    if (branch->op != OP_BRANCH ||
        !(reports_bad_index(graph, run->next) || reports_bad_index(graph, run->taken)))
      continue;
    branch->site.unit = UNIT_NONE;
    Step *test = graph_definition(graph, branch->in[0]);
    if (test) test->site.unit = UNIT_NONE;
  }
}

static bool orders_finely(const Graph *graph, const Step *step) {
  return step->op == OP_FENCE || step->site.order >= ORDER_ACQUIRE ||
         (step->op == OP_BARRIER && counts_threads(graph, step));
}

void analyze_steps(Graph *graph) {
  find_lone_shared_accesses(graph);
  disown_bounds_tests(graph);
  relate_steps(graph);
  VEC_FOR_EACH (run, &graph->runs) {
    VEC_FOR_EACH (step, &run->steps) {
      if (step->op == OP_ATOMIC && step->detail.access.atomic_op == ATOMIC_CAS)
        excuse_first_guesses(graph, step);
      if (step->op == OP_STORE) find_write_back(run, step);
      graph->kernel->info.polls |= step->polls;
      graph->kernel->info.has_fine_ordering |= orders_finely(graph, step);
    }
  }
  find_reaches(graph);
}
