#include "gpu/api/cudart/graph_plan.h"

// Takes `after` over, and returns the step's index.
static size_t add_step(GraphPlan *plan, const GraphNode *node, StepIndices after) {
  VEC_FOR_EACH (earlier, &after) plan->steps.items[*earlier].has_follower = true;
  VEC_PUSH(&plan->steps, (PlanStep){.node = node, .after = after});
  return plan->steps.count - 1;
}

// Appends the nodes after the last step so far, and then one step that follows them all.
static GraphNode *flatten(const CudaGraph *graph, GraphPlan *plan) {
  size_t start = plan->steps.count - 1;
  size_t *last_step_of = alloc_zeroed(graph->nodes.count + 1, sizeof(size_t));
  GraphNodes sorted = {0};
  GraphNode *on_cycle = graph_sort(graph, &graph->nodes, &sorted);
  for (size_t i = 0; i < sorted.count && !on_cycle; i++) {
    const GraphNode *node = sorted.items[i];
    StepIndices after = {0};
    VEC_FOR_EACH (earlier, &node->dependencies) VEC_PUSH(&after, last_step_of[(*earlier)->index]);
    if (!after.count) VEC_PUSH(&after, start);
    bool has_child = node->operation.type == cudaGraphNodeTypeGraph;
    add_step(plan, has_child ? NULL : node, after);
    if (has_child) on_cycle = flatten(node->operation.child, plan);
    last_step_of[node->index] = plan->steps.count - 1;
  }
  StepIndices leaves = {0};
  for (size_t i = start; i < plan->steps.count; i++)
    if (!plan->steps.items[i].has_follower) VEC_PUSH(&leaves, i);
  add_step(plan, NULL, leaves);
  VEC_FREE(&sorted);
  free(last_step_of);
  return on_cycle;
}

// Only so many branches are used again by steps that do not follow them directly.
enum { REUSED_BRANCHES = 64 };

// For each of those, one more than the index of its latest step that is known to come first.
typedef struct {
  size_t of[REUSED_BRANCHES];
} BranchReach;

static void extend(BranchReach *reach, const BranchReach *other) {
  for (unsigned branch = 0; branch < REUSED_BRANCHES; branch++)
    if (reach->of[branch] < other->of[branch]) reach->of[branch] = other->of[branch];
}

// The first branch whose steps so far all precede this one anyway, or else a new one. `ends` has
// one more than the index of each branch's last step.
static unsigned choose_branch(const GraphPlan *plan, const PlanStep *step, const BranchReach *reach,
                              const StepIndices *ends) {
  for (unsigned branch = 0; branch < ends->count && branch < REUSED_BRANCHES; branch++)
    if (reach->of[branch] == ends->items[branch]) return branch;
  VEC_FOR_EACH (earlier, &step->after) {
    unsigned branch = plan->steps.items[*earlier].branch;
    if (ends->items[branch] == *earlier + 1) return branch;
  }
  return (unsigned)ends->count;
}

static void assign_branches(GraphPlan *plan) {
  BranchReach *reaches = alloc_zeroed(plan->steps.count, sizeof(BranchReach));
  StepIndices ends = {0};
  for (size_t i = 0; i < plan->steps.count; i++) {
    PlanStep *step = &plan->steps.items[i];
    VEC_FOR_EACH (earlier, &step->after) extend(&reaches[i], &reaches[*earlier]);
    step->branch = choose_branch(plan, step, &reaches[i], &ends);
    if (step->branch == ends.count) VEC_PUSH(&ends, 0);
    ends.items[step->branch] = i + 1;
    if (step->branch < REUSED_BRANCHES) reaches[i].of[step->branch] = i + 1;
    VEC_FOR_EACH (earlier, &step->after)
      plan->steps.items[*earlier].is_awaited |= plan->steps.items[*earlier].branch != step->branch;
  }
  plan->branch_count = (unsigned)ends.count;
  VEC_FREE(&ends);
  free(reaches);
}

GraphNode *graph_plan(const CudaGraph *graph, GraphPlan *plan) {
  *plan = (GraphPlan){0};
  add_step(plan, NULL, (StepIndices){0});
  GraphNode *on_cycle = flatten(graph, plan);
  assign_branches(plan);
  return on_cycle;
}

void graph_plan_free(GraphPlan *plan) {
  VEC_FOR_EACH (step, &plan->steps) VEC_FREE(&step->after);
  VEC_FREE(&plan->steps);
}
