// The values that a graph's kernels set, and by which its conditional nodes run their bodies.
#pragma once
#include "gpu/api/cudart/graph.h"

// That a new node of the graph may have these.
cudaError_t condition_claim(const CudaGraph *graph, const cudaConditionalNodeParams *params);
// That a graph may be instantiated: each of its conditions has a node, and the bodies hold only
// what a card can run there.
cudaError_t conditions_check(const CudaGraph *graph);
// As a launch of the graph begins.
void conditions_reset(const CudaGraph *graph);
// False if the handle stands for none.
bool condition_set(cudaGraphConditionalHandle handle, unsigned value);
// The body that is to run now, or NULL.
const CudaGraph *condition_choose(const cudaConditionalNodeParams *params);
