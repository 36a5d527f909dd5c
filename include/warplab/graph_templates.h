// The C++ overloads for graphs: symbols by reference, and the forms of earlier CUDA versions.
#pragma once
#include "../cuda_runtime_api.h"

#ifdef __cplusplus
extern "C++" {

WARPLAB_WRAPPER cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
                                                 cudaGraphNode_t *errorNode, char *log,
                                                 size_t logBytes) {
  if (errorNode) *errorNode = 0;
  if (log && logBytes) *log = 0;
  return ::cudaGraphInstantiate(exec, graph, 0);
}

WARPLAB_WRAPPER cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                                cudaGraphNode_t *errorNode,
                                                cudaGraphExecUpdateResult *result) {
  cudaGraphExecUpdateResultInfo info = {cudaGraphExecUpdateError, 0, 0};
  cudaError_t error = ::cudaGraphExecUpdate(exec, graph, &info);
  if (errorNode) *errorNode = info.errorNode;
  if (result) *result = info.result;
  return error;
}

// Symbols

template <class T>
WARPLAB_WRAPPER cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                                           const cudaGraphNode_t *dependencies,
                                                           size_t count, const T &symbol,
                                                           const void *src, size_t bytes,
                                                           size_t offset, cudaMemcpyKind kind) {
  return ::cudaGraphAddMemcpyNodeToSymbol(node, graph, dependencies, count, (const void *)&symbol,
                                          src, bytes, offset, kind);
}

template <class T>
WARPLAB_WRAPPER cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node,
                                                                 const T &symbol, const void *src,
                                                                 size_t bytes, size_t offset,
                                                                 cudaMemcpyKind kind) {
  return ::cudaGraphMemcpyNodeSetParamsToSymbol(node, (const void *)&symbol, src, bytes, offset,
                                                kind);
}

template <class T>
WARPLAB_WRAPPER cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(
    cudaGraphExec_t exec, cudaGraphNode_t node, const T &symbol, const void *src, size_t bytes,
    size_t offset, cudaMemcpyKind kind) {
  return ::cudaGraphExecMemcpyNodeSetParamsToSymbol(exec, node, (const void *)&symbol, src, bytes,
                                                    offset, kind);
}

template <class T>
WARPLAB_WRAPPER cudaError_t cudaGraphAddMemcpyNodeFromSymbol(
    cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies, size_t count,
    void *dst, const T &symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return ::cudaGraphAddMemcpyNodeFromSymbol(node, graph, dependencies, count, dst,
                                            (const void *)&symbol, bytes, offset, kind);
}

template <class T>
WARPLAB_WRAPPER cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void *dst,
                                                                   const T &symbol, size_t bytes,
                                                                   size_t offset,
                                                                   cudaMemcpyKind kind) {
  return ::cudaGraphMemcpyNodeSetParamsFromSymbol(node, dst, (const void *)&symbol, bytes, offset,
                                                  kind);
}

template <class T>
WARPLAB_WRAPPER cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t exec,
                                                                       cudaGraphNode_t node,
                                                                       void *dst, const T &symbol,
                                                                       size_t bytes, size_t offset,
                                                                       cudaMemcpyKind kind) {
  return ::cudaGraphExecMemcpyNodeSetParamsFromSymbol(exec, node, dst, (const void *)&symbol, bytes,
                                                      offset, kind);
}

// Before CUDA 13 these had no parameter for the edges' data.
#define WARPLAB_WITHOUT_EDGE_DATA                                                                  \
  WARPLAB_REMOVED("the form that also takes a cudaGraphEdgeData pointer, which may be null")       \
  WARPLAB_WRAPPER cudaError_t

WARPLAB_WITHOUT_EDGE_DATA cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from,
                                            cudaGraphNode_t *to, size_t *count) {
  return ::cudaGraphGetEdges(graph, from, to, 0, count);
}

WARPLAB_WITHOUT_EDGE_DATA cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                                       size_t *count) {
  return ::cudaGraphNodeGetDependencies(node, nodes, 0, count);
}

WARPLAB_WITHOUT_EDGE_DATA cudaGraphNodeGetDependentNodes(cudaGraphNode_t node,
                                                         cudaGraphNode_t *nodes, size_t *count) {
  return ::cudaGraphNodeGetDependentNodes(node, nodes, 0, count);
}

WARPLAB_WITHOUT_EDGE_DATA cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                                   const cudaGraphNode_t *to, size_t count) {
  return ::cudaGraphAddDependencies(graph, from, to, 0, count);
}

WARPLAB_WITHOUT_EDGE_DATA cudaGraphRemoveDependencies(cudaGraph_t graph,
                                                      const cudaGraphNode_t *from,
                                                      const cudaGraphNode_t *to, size_t count) {
  return ::cudaGraphRemoveDependencies(graph, from, to, 0, count);
}

WARPLAB_WITHOUT_EDGE_DATA cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                           const cudaGraphNode_t *dependencies, size_t count,
                                           cudaGraphNodeParams *params) {
  return ::cudaGraphAddNode(node, graph, dependencies, 0, count, params);
}

WARPLAB_WITHOUT_EDGE_DATA cudaStreamGetCaptureInfo(cudaStream_t stream,
                                                   cudaStreamCaptureStatus *status,
                                                   unsigned long long *id, cudaGraph_t *graph,
                                                   const cudaGraphNode_t **dependencies,
                                                   size_t *count) {
  return ::cudaStreamGetCaptureInfo(stream, status, id, graph, dependencies, 0, count);
}

WARPLAB_WITHOUT_EDGE_DATA cudaStreamUpdateCaptureDependencies(cudaStream_t stream,
                                                              cudaGraphNode_t *dependencies,
                                                              size_t count, unsigned flags = 0) {
  return ::cudaStreamUpdateCaptureDependencies(stream, dependencies, 0, count, flags);
}

WARPLAB_REMOVED("cudaStreamGetCaptureInfo")
WARPLAB_WRAPPER cudaError_t cudaStreamGetCaptureInfo_v2(
    cudaStream_t stream, cudaStreamCaptureStatus *status, unsigned long long *id = 0,
    cudaGraph_t *graph = 0, const cudaGraphNode_t **dependencies = 0, size_t *count = 0) {
  return ::cudaStreamGetCaptureInfo(stream, status, id, graph, dependencies, 0, count);
}

#undef WARPLAB_WITHOUT_EDGE_DATA
} // extern "C++"
#endif
