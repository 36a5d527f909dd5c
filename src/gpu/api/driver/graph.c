// The calls on graphs whose parameters differ from the runtime's.
#include "gpu/api/driver/copy.h"
#include "gpu/api/driver/launch.h"

// An older program's struct ends before `kern`, and always has `func`.
static cudaError_t describe_kernel(Arena *arena, const CUDA_KERNEL_NODE_PARAMS *p,
                                   cudaKernelNodeParams *twin) {
  TRY(check_given(p, "parameters"));
  *twin = (cudaKernelNodeParams){p->func ? (void *)p->func : p->kern,
                                 {p->gridDimX, p->gridDimY, p->gridDimZ},
                                 {p->blockDimX, p->blockDimY, p->blockDimZ},
                                 p->sharedMemBytes,
                                 p->kernelParams,
                                 NULL};
  return launch_unpack(arena, twin->func, &twin->kernelParams, p->extra);
}

// Makes the runtime's `call`, which names the parameters `twin`.
#define WITH_KERNEL(params, call)                                                                  \
  Arena arena = {0};                                                                               \
  cudaKernelNodeParams twin;                                                                       \
  cudaError_t error = describe_kernel(&arena, params, &twin);                                      \
  if (!error) error = (call);                                                                      \
  arena_free(&arena);                                                                              \
  return driver_result(error)

CUresult cuGraphAddKernelNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                              size_t count, const CUDA_KERNEL_NODE_PARAMS *params) {
  DRIVER_CALL(INIT);
  WITH_KERNEL(params, cudaGraphAddKernelNode(node, graph, dependencies, count, &twin));
}
ALSO_V2(cuGraphAddKernelNode);

CUresult cuGraphKernelNodeSetParams(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS *params) {
  DRIVER_CALL(INIT);
  WITH_KERNEL(params, cudaGraphKernelNodeSetParams(node, &twin));
}
ALSO_V2(cuGraphKernelNodeSetParams);

CUresult cuGraphExecKernelNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                        const CUDA_KERNEL_NODE_PARAMS *params) {
  DRIVER_CALL(INIT);
  WITH_KERNEL(params, cudaGraphExecKernelNodeSetParams(exec, node, &twin));
}
ALSO_V2(cuGraphExecKernelNodeSetParams);

// The pointers of a copy or fill say which card it is for, so its context is not needed.

CUresult cuGraphAddMemcpyNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                              size_t count, const CUDA_MEMCPY3D *copy, CUcontext context) {
  DRIVER_CALL(INIT);
  (void)context;
  cudaMemcpy3DParms twin;
  DRIVER_TRY(copy_describe(copy, &twin));
  return driver_result(cudaGraphAddMemcpyNode(node, graph, dependencies, count, &twin));
}

CUresult cuGraphExecMemcpyNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                        const CUDA_MEMCPY3D *copy, CUcontext context) {
  DRIVER_CALL(INIT);
  (void)context;
  cudaMemcpy3DParms twin;
  DRIVER_TRY(copy_describe(copy, &twin));
  return driver_result(cudaGraphExecMemcpyNodeSetParams(exec, node, &twin));
}

CUresult cuGraphAddMemsetNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                              size_t count, const CUDA_MEMSET_NODE_PARAMS *params,
                              CUcontext context) {
  DRIVER_CALL(INIT);
  (void)context;
  return driver_result(
      cudaGraphAddMemsetNode(node, graph, dependencies, count, (const cudaMemsetParams *)params));
}

CUresult cuGraphInstantiate_v2(CUgraphExec *exec, CUgraph graph, CUgraphNode *culprit, char *log,
                               size_t logBytes) {
  DRIVER_CALL(CONTEXT);
  if (culprit) *culprit = NULL;
  if (log && logBytes) *log = '\0';
  return driver_result(cudaGraphInstantiate(exec, graph, 0));
}
