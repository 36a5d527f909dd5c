// Executable graphs: a private clone of a graph with its plan, to launch and to update.
#pragma once
#include "gpu/api/cudart/graph.h"

// Changes the executable graph's own clone of `node`. The operation was checked.
cudaError_t graph_exec_set(cudaGraphExec_t exec, const GraphNode *node, NodeOperation operation);
// Destroys them all.
void graph_execs_reset(void);
