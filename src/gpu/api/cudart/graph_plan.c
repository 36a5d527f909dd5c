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

// For each branch, one more than the index of its latest step that is known to come first.
typedef struct {
  size_t of[MAX_BRANCHES];
} BranchReach;

static void extend(BranchReach *reach, const BranchReach *other) {
  for (unsigned branch = 0; branch < MAX_BRANCHES; branch++)
    if (reach->of[branch] < other->of[branch]) reach->of[branch] = other->of[branch];
}

// A step takes the first branch whose steps so far all precede it anyway.
static void assign_branches(GraphPlan *plan) {
  BranchReach ends = {0}, *reaches = alloc_zeroed(plan->steps.count, sizeof(BranchReach));
  for (size_t i = 0; i < plan->steps.count; i++) {
    PlanStep *step = &plan->steps.items[i];
    VEC_FOR_EACH (earlier, &step->after) extend(&reaches[i], &reaches[*earlier]);
    unsigned branch = 0;
    while (branch < MAX_BRANCHES && reaches[i].of[branch] != ends.of[branch]) branch++;
    step->branch = branch < MAX_BRANCHES ? branch : (unsigned)(i % MAX_BRANCHES);
    reaches[i].of[step->branch] = ends.of[step->branch] = i + 1;
    if (step->branch >= plan->branch_count) plan->branch_count = step->branch + 1;
    VEC_FOR_EACH (earlier, &step->after)
      plan->steps.items[*earlier].is_awaited |= plan->steps.items[*earlier].branch != step->branch;
  }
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
