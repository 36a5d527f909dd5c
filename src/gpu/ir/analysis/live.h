// Liveness: which values each run, or a later one, may read before anything defines them again. It
// works in and out of SSA form, and takes time in proportion to its answer.
#pragma once
#include "gpu/ir/analysis/edges.h"
#include "gpu/ir/graph.h"

// From each run to values, in rising order. A phi's value is not live into its own run, and its
// operands are live out of the predecessors that they come from.
typedef struct {
  Edges in, out;
} Liveness;

// `wanted` says for each value whether to follow it. Presets are never live.
Liveness analyze_liveness(const Graph *graph, const bool *wanted);
void liveness_free(Liveness *liveness);
