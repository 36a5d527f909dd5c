// Checks and runs what a node of a graph does. It is checked when it is described, and again each
// time that it runs, since its memory or event may be gone by then.
#pragma once
#include "gpu/api/cudart/graph.h"

cudaError_t operation_check(const NodeOperation *operation);
// A child graph does nothing here; graph_plan.h puts its nodes in its place.
cudaError_t operation_run(const NodeOperation *operation, Stream *stream);

// As "kernel".
const char *operation_noun(cudaGraphNodeType type);
