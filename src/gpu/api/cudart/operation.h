// What a node of a graph does, in the API's own terms. It is checked when it is described, and
// again each time that it runs, since its memory or event may be gone by then.
#pragma once
#include "gpu/api/cudart/stream.h"

typedef struct {
  int is_cooperative, priority;
  cudaAccessPolicyWindow window;
} KernelAttributes;

typedef struct {
  cudaMemsetParams rows;
  size_t slices, slice_pitch; // only a captured fill has more than one
} Fill;

// One from operation_copy owns its kernel's arguments and its child; any other borrows them.
typedef struct {
  cudaGraphNodeType type;
  Call call; // that described it, which is where findings point
  union {
    cudaKernelNodeParams kernel;
    cudaMemcpy3DParms copy;
    Fill fill;
    cudaHostNodeParams host;
    cudaGraph_t child;
    cudaEvent_t event;
    cudaMemAllocNodeParams allocation;
    void *freed;
  };
  KernelAttributes attributes;
} Operation;

cudaError_t operation_check(const Operation *operation);
// A child graph does nothing here; graph_plan.h puts its nodes in its place.
cudaError_t operation_run(const Operation *operation, Stream *stream);
Operation operation_copy(const Operation *operation);
void operation_free(Operation *operation);

// As "kernel".
const char *operation_noun(cudaGraphNodeType type);
