#include "gpu/observe/check/race/facts.h"

#include <string.h>

#include "gpu/engine/kernel.h"
#include "gpu/ir/analysis/edges.h"
#include "gpu/ir/windows.h"

static void find_write_back(const Run *run, const Step *store, SiteFacts *sites) {
  enum { REACH = 32 };
  for (const Step *load = store; load > run->steps.items && store - load < REACH;)
    if ((--load)->op == OP_LOAD && steps_share_address(load, store))
      sites[load->number].written_back_at = store->site.where;
}

// As in `if (x > *top) *top = x`. A sort would use the old value again, in a second store.
static void find_conditional_write_back(const Graph *graph, const Run *run, const Step *store,
                                        SiteFacts *sites) {
  if (run->predecessor_count != 1) return;
  const Step *branch = run_last_step(graph_run(graph, run->predecessors[0]));
  const Step *test = branch->op == OP_BRANCH ? graph_step_of(graph, branch->in[0]) : NULL;
  for (unsigned k = 0; test && test->in_count == 2 && k < 2; k++) {
    const Step *load = graph_step_of(graph, test->in[1 - k]);
    // In a tree, the rival is another element, and what lacks is a barrier.
    const Step *rival = graph_step_of(graph, test->in[k]);
    if (rival && rival->op == OP_LOAD && rival->in[ACCESS_BASE] == store->in[ACCESS_BASE]) continue;
    if (test->in[k] != store->in[ACCESS_DATA] || !load || load->op != OP_LOAD ||
        !steps_share_address(load, store))
      continue;
    VEC_FOR_EACH (other, &run->steps)
      if (other->op == OP_STORE && other->in[ACCESS_DATA] == test->in[1 - k]) return;
    sites[load->number].written_back_at = store->site.where;
    sites[load->number].finds_extreme = true;
  }
}

static bool may_reach_shared(const Step *step) {
  return op_is_access(step->op) && step->detail.access.may_be_shared;
}

static bool is_block_barrier(const Graph *graph, const Step *step) {
  return step->op == OP_BARRIER && !step->detail.control.may_diverge &&
         graph_equals(graph, step->in[BARRIER_THREADS], 0);
}

// Stores conflict with each other. Loads do not, nor does whatever is atomic.
enum { PLAIN_LOADS = 1, PLAIN_STORES = 2, ATOMIC_WRITES = 4 };

static unsigned kind_of(const Step *step) {
  if (step->site.is_atomic) return step->op == OP_LOAD ? 0 : ATOMIC_WRITES;
  return step->op == OP_LOAD ? PLAIN_LOADS : PLAIN_STORES;
}

// An interval is what threads can execute from the start, or from a barrier, to their next barrier.
// Returns for each run the kinds of access to shared memory in the intervals that it is part of.
static uint64_t *find_kinds_between_barriers(const Graph *graph) {
  size_t count = graph->runs.count;
  uint64_t *ahead = alloc_zeroed(count, sizeof *ahead), *kinds = alloc_zeroed(count, sizeof *kinds);
  Edges forward = {0}, backward = {0};
  for (uint32_t r = 0; r < count; r++) {
    const Run *run = graph_run(graph, r);
    VEC_FOR_EACH (step, &run->steps) ahead[r] |= may_reach_shared(step) ? kind_of(step) : 0;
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
  FOR_EACH_STEP (step, graph)
    if (site_splits_barrier(&step->site)) return;
  uint64_t *kinds = find_kinds_between_barriers(graph);
  for (uint32_t r = 0; r < graph->runs.count; r++)
    VEC_FOR_EACH (step, &graph_run(graph, r)->steps) {
      sites[step->number].alone_in_shared =
          may_reach_shared(step) &&
          (kinds[r] == PLAIN_LOADS || !(kinds[r] & ~(uint64_t)ATOMIC_WRITES));
    }
  free(kinds);
}

// A swap that expects a constant takes a lock, where one that expects a guess updates a value.
static void describe_atomic(const Graph *graph, const Run *run, const Step *step, SiteFacts *own) {
  AtomicOp op = step->detail.access.atomic_op;
  own->is_swap = op == ATOMIC_CAS;
  own->takes_lock = step->out_count && run->loop != NO_LOOP &&
                    (own->is_swap || op == ATOMIC_EXCH) &&
                    graph_is_constant(graph, step->in[ACCESS_DATA]);
  own->draws_count = step->out_count && (op == ATOMIC_ADD || op == ATOMIC_INC || op == ATOMIC_DEC);
  own->is_ticket = own->draws_count && run->loop == NO_LOOP;
}

// Functions lie apart from their calls, so with any the order of the sites says nothing.
static void find_locked_accesses(const Graph *graph, SiteFacts *sites) {
  uint32_t first = UINT32_MAX, end = 0;
  FOR_EACH_STEP (step, graph) {
    if (sites[step->number].takes_lock && step->number < first) first = step->number;
    if (step->site.is_atomic && !step->out_count &&
        graph_is_constant(graph, step->in[step->in_count - 1]))
      end = step->number;
  }
  if (first == UINT32_MAX || !end) return;
  FOR_EACH_STEP (step, graph) {
    sites[step->number].is_under_lock =
        step->op != OP_ATOMIC &&
        (graph->functions.count > 1 || (first < step->number && step->number < end));
  }
}

static bool only_waits(const Graph *graph, const Run *run) {
  enum { MOST_STEPS = 3 }; // a load, a test and a branch
  uint32_t own = (uint32_t)(run - graph->runs.items);
  return run->steps.count <= MOST_STEPS && (run->taken == own || run->next == own);
}

static void sum_up(RaceFacts *facts, const Step *step) {
  const Site *site = &step->site;
  if (site->order != ORDER_WEAK && site->scope == SCOPE_BLOCK && !site_splits_barrier(site))
    facts->narrowest_scope = SCOPE_BLOCK;
  facts->has_signals |= site_is_signal(site);
  facts->draws_counts |= facts->sites[step->number].draws_count;
  facts->fences[site->scope] += site->unit == UNIT_FENCE;
  facts->listens |= site->is_atomic && step->out_count && !step->detail.access.window;
  facts->raises_flag |= site->is_atomic && step->op == OP_STORE && site->order == ORDER_VOLATILE;
  facts->splits_barrier |=
      site_splits_barrier(site) ||
      (step->op == OP_ATOMIC && step->detail.access.atomic_op == ATOMIC_MBARRIER);
}

bool is_in_library(SourceLoc where) {
  return where.file && (strstr(where.file, "/cccl/thrust/") || strstr(where.file, "/cccl/cub/"));
}

bool takes_each_element_alone(const KernelInfo *kernel) {
  return strstr(kernel->name, "::detail::transform::") ||
         strstr(kernel->name, "::detail::for_each::");
}

// An access that the optimizer has merged may have lost its line.
static bool is_librarys_own(const Graph *graph) {
  FOR_EACH_STEP (step, graph) {
    uint64_t window = op_is_access(step->op) ? step->detail.access.window : LOCAL_WINDOW;
    if ((!window || window == SHARED_WINDOW) && step->site.where.line &&
        !is_in_library(step->site.where))
      return false;
  }
  return is_in_library(graph->info->where) && !takes_each_element_alone(graph->info);
}

const RaceFacts *race_facts_find(Arena *arena, const Kernel *kernel) {
  const Graph *graph = &kernel->graph;
  RaceFacts *facts = ARENA_NEW(arena, RaceFacts, 1);
  facts->sites = ARENA_NEW(arena, SiteFacts, graph->info->site_count);
  facts->narrowest_scope = SCOPE_DEVICE;
  find_lone_shared_accesses(graph, facts->sites);
  VEC_FOR_EACH (run, &graph->runs) {
    VEC_FOR_EACH (step, &run->steps) {
      if (step->op == OP_STORE) {
        find_write_back(run, step, facts->sites);
        find_conditional_write_back(graph, run, step, facts->sites);
      }
      if (step->op == OP_ATOMIC) describe_atomic(graph, run, step, &facts->sites[step->number]);
      facts->sites[step->number].spins = step->op == OP_LOAD && only_waits(graph, run);
      sum_up(facts, step);
      if (!step->site.is_atomic || step->site.scope == SCOPE_BLOCK)
        facts->plain_roots |= roots_of_step(&kernel->roots, step);
    }
  }
  facts->has_signals &= graph->info->has_fine_ordering;
  find_locked_accesses(graph, facts->sites);
  facts->is_librarys_own = is_librarys_own(graph);
  return facts;
}
