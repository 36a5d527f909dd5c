#include "gpu/observe/check/kernel/tree_steps.h"

#include "gpu/ir/windows.h"

typedef struct {
  const Graph *graph;
  uint32_t *uses; // by value
  bool *is_stored;
  TreeAccess *accesses;
} StepSearch;

static bool is_shared_element(const Step *step, Op op) {
  return step && step->op == op && step->detail.access.window == SHARED_WINDOW &&
         step->detail.access.elements == 1;
}

// The load that gives the value, if that has just so many uses.
static const Step *load_with(const StepSearch *search, Value value, uint32_t uses) {
  const Step *load = graph_step_of(search->graph, value);
  return is_shared_element(load, OP_LOAD) && search->uses[value] == uses ? load : NULL;
}

static bool add_step(StepSearch *search, const Step *store, const Step *own, const Step *other,
                     bool is_kept) {
  if (!own || !other || !steps_share_address(own, store) || steps_share_address(other, store))
    return false;
  TreeAccess access = {TREE_STORES, store->number, is_kept, own == store};
  search->accesses[store->number] = access;
  access.role = TREE_TAKES_OTHER;
  search->accesses[other->number] = access;
  access.role = TREE_TAKES_OWN;
  search->accesses[own->number] = access;
  return true;
}

// A maximum may be a choice between the two, which its comparison uses too.
static bool find_joining_step(StepSearch *search, const Step *store) {
  const Step *join = graph_step_of(search->graph, store->in[ACCESS_DATA]);
  if (!join || !op_is_lanewise(join->op) || join->in_count < 2) return false;
  uint32_t uses = join->op == OP_selp_u32 || join->op == OP_selp_u64 ? 2 : 1;
  for (unsigned k = 0; k < 2; k++) {
    Value own = join->in[k];
    bool is_in_register = search->is_stored[own];
    if (add_step(search, store, is_in_register ? store : load_with(search, own, uses),
                 load_with(search, join->in[1 - k], uses), search->uses[join->out[0]] > 1))
      return true;
  }
  return false;
}

// An exchange, as in a sort, would use the own element again.
static bool find_conditional_step(StepSearch *search, const Run *run, const Step *store) {
  if (run->predecessor_count != 1) return false;
  const Step *branch = run_last_step(graph_run(search->graph, run->predecessors[0]));
  const Step *test = branch->op == OP_BRANCH ? graph_step_of(search->graph, branch->in[0]) : NULL;
  for (unsigned k = 0; test && test->in_count == 2 && k < 2; k++)
    if (test->in[k] == store->in[ACCESS_DATA])
      return add_step(search, store, load_with(search, test->in[1 - k], 1),
                      load_with(search, test->in[k], 2), false);
  return false;
}

static void count_uses(StepSearch *search) {
  VEC_FOR_EACH (run, &search->graph->runs) {
    VEC_FOR_EACH (phi, &run->phis)
      for (uint32_t k = 0; k < run->predecessor_count; k++) {
        search->uses[phi->in[k]]++;
        search->is_stored[phi->out] |= search->is_stored[phi->in[k]];
      }
    VEC_FOR_EACH (step, &run->steps) {
      for (unsigned k = 0; k < step->in_count; k++) search->uses[step->in[k]]++;
      if (is_shared_element(step, OP_STORE)) search->is_stored[step->in[ACCESS_DATA]] = true;
    }
  }
}

const TreeAccess *find_tree_steps(Arena *arena, const Graph *graph) {
  StepSearch search = {graph, ARENA_NEW(arena, uint32_t, graph->values.count),
                       ARENA_NEW(arena, bool, graph->values.count),
                       ARENA_NEW(arena, TreeAccess, graph->info->site_count)};
  count_uses(&search);
  bool has_steps = false;
  FOR_EACH_STEP (step, graph) {
    if (is_shared_element(step, OP_STORE))
      has_steps |=
          find_joining_step(&search, step) || find_conditional_step(&search, step_run, step);
  }
  return has_steps ? search.accesses : NULL;
}
