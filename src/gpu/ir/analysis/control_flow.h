// The shape of the graph: ordered runs come in, and get their predecessors, dominators,
// post-dominators and loops. No later pass changes an edge, so these stay true.
#pragma once
#include "gpu/ir/graph.h"

void analyze_control_flow(Graph *graph);

static inline bool tree_contains(TreeNode ancestor, TreeNode node) {
  return ancestor.begin <= node.begin && node.begin < ancestor.end;
}

// Whether every way from the function's entry to `b` leads through `a`, which may be `b`.
static inline bool run_dominates(const Graph *graph, uint32_t a, uint32_t b) {
  return tree_contains(graph_run(graph, a)->dominators, graph_run(graph, b)->dominators);
}

static inline bool loop_contains(const Loop *loop, uint32_t run) {
  return loop->head <= run && run <= loop->latch;
}

// The place of `from` among the predecessors of `to`, or their count.
uint32_t run_predecessor_index(const Run *to, uint32_t from);

// Whether the step's definition of `value`, or its phi's, comes before step `index` of `run` on
// every way there.
bool is_defined_before(const Graph *graph, Value value, uint32_t run, uint32_t index);
