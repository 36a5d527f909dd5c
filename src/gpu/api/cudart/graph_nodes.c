// The calls that add a node, read its parameters or set them, in a graph or an executable one. Each
// turns its arguments into a NodeOperation, and says where that goes.
#include "gpu/api/cudart/copy.h"
#include "gpu/api/cudart/graph_conditions.h"
#include "gpu/api/cudart/graph_exec.h"
#include "gpu/api/cudart/graph_memory.h"
#include "gpu/api/cudart/operation.h"
#include "gpu/api/cudart/pool.h"

typedef struct {
  enum { NEW_NODE, OLD_NODE, EXECUTABLE_NODE } kind;
  GraphNode **added;
  CudaGraph *graph;
  GraphNode *const *dependencies;
  size_t count;
  GraphNode *node;
  cudaGraphExec_t exec;
} NodeTarget;

static NodeTarget added(GraphNode **node, CudaGraph *graph, GraphNode *const *dependencies,
                        size_t count) {
  return (NodeTarget){NEW_NODE, node, graph, dependencies, count, NULL, NULL};
}

static NodeTarget changed(GraphNode *node) { return (NodeTarget){.kind = OLD_NODE, .node = node}; }

static NodeTarget changed_in(cudaGraphExec_t exec, GraphNode *node) {
  return (NodeTarget){.kind = EXECUTABLE_NODE, .node = node, .exec = exec};
}

static cudaError_t check_type(const GraphNode *node, cudaGraphNodeType type) {
  TRY(node_check(node));
  if (node->operation.type == type) return cudaSuccess;
  return fail_with((FailedCall){.code = cudaErrorInvalidValue,
                                .related = node->operation.call.caller,
                                .related_label = "the node was described here"},
                   "the node's type is \"%s\", not \"%s\"", operation_noun(node->operation.type),
                   operation_noun(type));
}

static cudaError_t check_readable(const GraphNode *node, cudaGraphNodeType type,
                                  const void *result) {
  return result ? check_type(node, type) : fail_null("result");
}

static cudaError_t put(NodeTarget target, NodeOperation operation) {
  operation.call = runtime.platform->call;
  operation.context = runtime.context;
  TRY(operation_check(&operation));
  if (target.kind == NEW_NODE) {
    if (!target.added) return fail_null("new node");
    TRY(graph_check_nodes(target.graph, target.dependencies, target.count));
    *target.added = graph_add(target.graph, target.dependencies, target.count, &operation);
    return cudaSuccess;
  }
  TRY(check_type(target.node, operation.type));
  if (target.kind == EXECUTABLE_NODE) return graph_exec_set(target.exec, target.node, operation);
  operation.attributes = target.node->operation.attributes;
  node_set_operation(target.node, &operation);
  return cudaSuccess;
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType *type) {
  API_CALL;
  if (!type) return fail_null("result");
  TRY(node_check(node));
  *type = node->operation.type;
  return cudaSuccess;
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                  const cudaGraphNode_t *dependencies, size_t count) {
  API_CALL;
  return put(added(node, graph, dependencies, count),
             (NodeOperation){.type = cudaGraphNodeTypeEmpty});
}

// Kernels

static cudaError_t put_kernel(NodeTarget target, const cudaKernelNodeParams *params) {
  if (!params) return fail_null("parameters");
  return put(target, (NodeOperation){.type = cudaGraphNodeTypeKernel, .kernel = *params});
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *dependencies, size_t count,
                                   const cudaKernelNodeParams *params) {
  API_CALL;
  return put_kernel(added(node, graph, dependencies, count), params);
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams *params) {
  API_CALL;
  return put_kernel(changed(node), params);
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaKernelNodeParams *params) {
  API_CALL;
  return put_kernel(changed_in(exec, node), params);
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams *params) {
  API_CALL;
  TRY(check_readable(node, cudaGraphNodeTypeKernel, params));
  *params = node->operation.kernel;
  return cudaSuccess;
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attr,
                                            cudaKernelNodeAttrValue *value) {
  API_CALL;
  TRY(check_readable(node, cudaGraphNodeTypeKernel, value));
  const KernelAttributes *kept = &node->operation.attributes;
  switch (attr) {
  case cudaKernelNodeAttributeAccessPolicyWindow: value->accessPolicyWindow = kept->window; break;
  case cudaKernelNodeAttributeCooperative: value->cooperative = kept->is_cooperative; break;
  case cudaKernelNodeAttributePriority: value->priority = kept->priority; break;
  default: return fail(cudaErrorInvalidValue, "a node has no attribute %d", (int)attr);
  }
  return cudaSuccess;
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attr,
                                            const cudaKernelNodeAttrValue *value) {
  API_CALL;
  TRY(check_readable(node, cudaGraphNodeTypeKernel, value));
  KernelAttributes *kept = &node->operation.attributes;
  switch (attr) {
  case cudaKernelNodeAttributeAccessPolicyWindow: kept->window = value->accessPolicyWindow; break;
  case cudaKernelNodeAttributeCooperative: kept->is_cooperative = value->cooperative; break;
  case cudaKernelNodeAttributePriority: kept->priority = value->priority; break;
  default: return fail(cudaErrorInvalidValue, "a node has no attribute %d", (int)attr);
  }
  return cudaSuccess;
}

// Copies

static cudaError_t put_copy(NodeTarget target, const cudaMemcpy3DParms *params) {
  if (!params) return fail_null("parameters");
  return put(target, (NodeOperation){.type = cudaGraphNodeTypeMemcpy, .copy = *params});
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *dependencies, size_t count,
                                   const cudaMemcpy3DParms *params) {
  API_CALL;
  return put_copy(added(node, graph, dependencies, count), params);
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms *params) {
  API_CALL;
  return put_copy(changed(node), params);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms *params) {
  API_CALL;
  return put_copy(changed_in(exec, node), params);
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms *params) {
  API_CALL;
  TRY(check_readable(node, cudaGraphNodeTypeMemcpy, params));
  *params = node->operation.copy;
  return cudaSuccess;
}

static cudaError_t put_line(NodeTarget target, void *to, const void *from, size_t bytes,
                            cudaMemcpyKind kind) {
  return put_copy(target, &(cudaMemcpy3DParms){.srcPtr = {.ptr = (void *)from},
                                               .dstPtr = {.ptr = to},
                                               .extent = {bytes, 1, 1},
                                               .kind = kind});
}

static cudaError_t put_to_symbol(NodeTarget target, SymbolPart part, const void *from) {
  void *to = NULL;
  TRY(copy_find_symbol(part, cudaMemcpyHostToDevice, &to));
  return put_line(target, to, from, part.bytes, part.kind);
}

static cudaError_t put_from_symbol(NodeTarget target, SymbolPart part, void *to) {
  void *from = NULL;
  TRY(copy_find_symbol(part, cudaMemcpyDeviceToHost, &from));
  return put_line(target, to, from, part.bytes, part.kind);
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *dependencies, size_t count, void *dst,
                                     const void *src, size_t bytes, cudaMemcpyKind kind) {
  API_CALL;
  return put_line(added(node, graph, dependencies, count), dst, src, bytes, kind);
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void *dst, const void *src,
                                           size_t bytes, cudaMemcpyKind kind) {
  API_CALL;
  return put_line(changed(node), dst, src, bytes, kind);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t exec, cudaGraphNode_t node,
                                               void *dst, const void *src, size_t bytes,
                                               cudaMemcpyKind kind) {
  API_CALL;
  return put_line(changed_in(exec, node), dst, src, bytes, kind);
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                           const cudaGraphNode_t *dependencies, size_t count,
                                           const void *symbol, const void *src, size_t bytes,
                                           size_t offset, cudaMemcpyKind kind) {
  API_CALL;
  return put_to_symbol(added(node, graph, dependencies, count),
                       (SymbolPart){symbol, offset, bytes, kind}, src);
}

cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void *symbol,
                                                 const void *src, size_t bytes, size_t offset,
                                                 cudaMemcpyKind kind) {
  API_CALL;
  return put_to_symbol(changed(node), (SymbolPart){symbol, offset, bytes, kind}, src);
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                     const void *symbol, const void *src,
                                                     size_t bytes, size_t offset,
                                                     cudaMemcpyKind kind) {
  API_CALL;
  return put_to_symbol(changed_in(exec, node), (SymbolPart){symbol, offset, bytes, kind}, src);
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                             const cudaGraphNode_t *dependencies, size_t count,
                                             void *dst, const void *symbol, size_t bytes,
                                             size_t offset, cudaMemcpyKind kind) {
  API_CALL;
  return put_from_symbol(added(node, graph, dependencies, count),
                         (SymbolPart){symbol, offset, bytes, kind}, dst);
}

cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void *dst,
                                                   const void *symbol, size_t bytes, size_t offset,
                                                   cudaMemcpyKind kind) {
  API_CALL;
  return put_from_symbol(changed(node), (SymbolPart){symbol, offset, bytes, kind}, dst);
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                       void *dst, const void *symbol, size_t bytes,
                                                       size_t offset, cudaMemcpyKind kind) {
  API_CALL;
  return put_from_symbol(changed_in(exec, node), (SymbolPart){symbol, offset, bytes, kind}, dst);
}

// Fills

static cudaError_t put_fill(NodeTarget target, const cudaMemsetParams *params) {
  if (!params) return fail_null("parameters");
  return put(target, (NodeOperation){.type = cudaGraphNodeTypeMemset, .fill = {*params, 1, 0}});
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *dependencies, size_t count,
                                   const cudaMemsetParams *params) {
  API_CALL;
  return put_fill(added(node, graph, dependencies, count), params);
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams *params) {
  API_CALL;
  return put_fill(changed(node), params);
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaMemsetParams *params) {
  API_CALL;
  return put_fill(changed_in(exec, node), params);
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams *params) {
  API_CALL;
  TRY(check_readable(node, cudaGraphNodeTypeMemset, params));
  *params = node->operation.fill.rows;
  return cudaSuccess;
}

// Host functions

static cudaError_t put_host(NodeTarget target, const cudaHostNodeParams *params) {
  if (!params) return fail_null("parameters");
  return put(target, (NodeOperation){.type = cudaGraphNodeTypeHost, .host = *params});
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                 const cudaGraphNode_t *dependencies, size_t count,
                                 const cudaHostNodeParams *params) {
  API_CALL;
  return put_host(added(node, graph, dependencies, count), params);
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams *params) {
  API_CALL;
  return put_host(changed(node), params);
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                           const cudaHostNodeParams *params) {
  API_CALL;
  return put_host(changed_in(exec, node), params);
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams *params) {
  API_CALL;
  TRY(check_readable(node, cudaGraphNodeTypeHost, params));
  *params = node->operation.host;
  return cudaSuccess;
}

// Child graphs

static cudaError_t put_child(NodeTarget target, CudaGraph *child) {
  return put(target, (NodeOperation){.type = cudaGraphNodeTypeGraph, .child = child});
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                       const cudaGraphNode_t *dependencies, size_t count,
                                       cudaGraph_t child) {
  API_CALL;
  return put_child(added(node, graph, dependencies, count), child);
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                 cudaGraph_t child) {
  API_CALL;
  return put_child(changed_in(exec, node), child);
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t *child) {
  API_CALL;
  TRY(check_readable(node, cudaGraphNodeTypeGraph, child));
  *child = node->operation.child;
  return cudaSuccess;
}

// Events

static cudaError_t put_record(NodeTarget target, cudaEvent_t event) {
  return put(target, (NodeOperation){.type = cudaGraphNodeTypeEventRecord, .event = event});
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                        const cudaGraphNode_t *dependencies, size_t count,
                                        cudaEvent_t event) {
  API_CALL;
  return put_record(added(node, graph, dependencies, count), event);
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  API_CALL;
  return put_record(changed(node), event);
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                 cudaEvent_t event) {
  API_CALL;
  return put_record(changed_in(exec, node), event);
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event) {
  API_CALL;
  TRY(check_readable(node, cudaGraphNodeTypeEventRecord, event));
  *event = node->operation.event;
  return cudaSuccess;
}

static cudaError_t put_wait(NodeTarget target, cudaEvent_t event) {
  return put(target, (NodeOperation){.type = cudaGraphNodeTypeWaitEvent, .event = event});
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                      const cudaGraphNode_t *dependencies, size_t count,
                                      cudaEvent_t event) {
  API_CALL;
  return put_wait(added(node, graph, dependencies, count), event);
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  API_CALL;
  return put_wait(changed(node), event);
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
                                               cudaEvent_t event) {
  API_CALL;
  return put_wait(changed_in(exec, node), event);
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event) {
  API_CALL;
  TRY(check_readable(node, cudaGraphNodeTypeWaitEvent, event));
  *event = node->operation.event;
  return cudaSuccess;
}

// Memory

static cudaError_t check_may_hold_memory(NodeTarget target) {
  if (target.kind != NEW_NODE)
    return fail(cudaErrorInvalidValue, "a node that allocates or frees memory cannot be changed");
  TRY(graph_check(target.graph));
  if (!target.graph->is_child) return cudaSuccess;
  return fail(cudaErrorNotSupported, "a child graph cannot allocate or free memory");
}

static cudaError_t put_allocation(NodeTarget target, cudaMemAllocNodeParams *params) {
  if (!params) return fail_null("parameters");
  TRY(check_may_hold_memory(target));
  TRY(pool_check_properties(&params->poolProps));
  TRY(graph_memory_reserve(params));
  NodeOperation operation = {.type = cudaGraphNodeTypeMemAlloc, .allocation = *params};
  // The list may not last, and the one device has access anyway.
  operation.allocation.accessDescs = NULL;
  operation.allocation.accessDescCount = 0;
  return put(target, operation);
}

static cudaError_t put_free(NodeTarget target, void *pointer) {
  TRY(check_may_hold_memory(target));
  VEC_FOR_EACH (node, &target.graph->nodes)
    if ((*node)->operation.type == cudaGraphNodeTypeMemFree && (*node)->operation.freed == pointer)
      return fail(cudaErrorInvalidValue, "the graph frees this memory already");
  return put(target, (NodeOperation){.type = cudaGraphNodeTypeMemFree, .freed = pointer});
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *dependencies, size_t count,
                                     cudaMemAllocNodeParams *params) {
  API_CALL;
  return put_allocation(added(node, graph, dependencies, count), params);
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, cudaMemAllocNodeParams *params) {
  API_CALL;
  TRY(check_readable(node, cudaGraphNodeTypeMemAlloc, params));
  *params = node->operation.allocation;
  return cudaSuccess;
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                    const cudaGraphNode_t *dependencies, size_t count,
                                    void *devPtr) {
  API_CALL;
  return put_free(added(node, graph, dependencies, count), devPtr);
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void *devPtrOut) {
  API_CALL;
  TRY(check_readable(node, cudaGraphNodeTypeMemFree, devPtrOut));
  *(void **)devPtrOut = node->operation.freed;
  return cudaSuccess;
}

// Any type

static cudaError_t put_conditional(NodeTarget target, cudaConditionalNodeParams *params) {
  if (target.kind != NEW_NODE)
    return fail(cudaErrorInvalidValue, "a conditional node cannot be changed");
  TRY(condition_claim(target.graph, params));
  params->phGraph_out = NULL;
  TRY(put(target, (NodeOperation){.type = cudaGraphNodeTypeConditional, .conditional = *params}));
  *params = (*target.added)->operation.conditional;
  return cudaSuccess;
}

static cudaError_t put_any(NodeTarget target, cudaGraphNodeParams *params) {
  if (!params) return fail_null("parameters");
  switch (params->type) {
  case cudaGraphNodeTypeKernel: return put_kernel(target, &params->kernel);
  case cudaGraphNodeTypeMemcpy: return put_copy(target, &params->memcpy.copyParams);
  case cudaGraphNodeTypeMemset: return put_fill(target, &params->memset);
  case cudaGraphNodeTypeHost: return put_host(target, &params->host);
  case cudaGraphNodeTypeGraph: return put_child(target, params->graph.graph);
  case cudaGraphNodeTypeEmpty: return put(target, (NodeOperation){.type = cudaGraphNodeTypeEmpty});
  case cudaGraphNodeTypeWaitEvent: return put_wait(target, params->eventWait.event);
  case cudaGraphNodeTypeEventRecord: return put_record(target, params->eventRecord.event);
  case cudaGraphNodeTypeMemAlloc: return put_allocation(target, &params->alloc);
  case cudaGraphNodeTypeMemFree: return put_free(target, params->free.dptr);
  case cudaGraphNodeTypeConditional: return put_conditional(target, &params->conditional);
  case cudaGraphNodeTypeExtSemaphoreSignal:
  case cudaGraphNodeTypeExtSemaphoreWait: return fail_feature("semaphores in graphs");
  default: return fail(cudaErrorInvalidValue, "there is no type of node %d", (int)params->type);
  }
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph,
                             const cudaGraphNode_t *dependencies, const cudaGraphEdgeData *edgeData,
                             size_t count, cudaGraphNodeParams *params) {
  API_CALL;
  TRY(graph_check_edge_data(edgeData, count));
  return put_any(added(node, graph, dependencies, count), params);
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams *params) {
  API_CALL;
  return put_any(changed(node), params);
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                       cudaGraphNodeParams *params) {
  API_CALL;
  return put_any(changed_in(exec, node), params);
}
