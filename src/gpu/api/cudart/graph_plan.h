// A graph comes in, and steps on a few streams go out, with waits between them. Two steps are then
// ordered exactly when a path of edges joins them, so the checkers and the clock see mere streams.
#pragma once
#include "gpu/api/cudart/graph.h"

typedef VEC(size_t) StepIndices;

typedef struct {
  const GraphNode *node; // NULL where a graph or a child begins or ends
  unsigned branch;       // 0 is the stream of the launch, and has the first step and the last
  StepIndices after;
  bool has_follower, is_awaited; // by any step; by one of another branch
} PlanStep;

typedef struct {
  VEC(PlanStep) steps;
  unsigned branch_count;
} GraphPlan;

// The steps point into the graph. Returns a node on a cycle, or else NULL.
GraphNode *graph_plan(const CudaGraph *graph, GraphPlan *plan);
void graph_plan_free(GraphPlan *plan);
