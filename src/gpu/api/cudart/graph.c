#include "gpu/api/cudart/graph.h"

#include <string.h>

#include "gpu/api/cudart/registry.h"

bool nodes_contain(const GraphNodes *nodes, const GraphNode *node) {
  VEC_FOR_EACH (each, nodes)
    if (*each == node) return true;
  return false;
}

void nodes_merge(GraphNodes *into, GraphNode *const *nodes, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (!nodes_contain(into, nodes[i])) VEC_PUSH(into, nodes[i]);
}

static void nodes_remove(GraphNodes *nodes, const GraphNode *node) {
  size_t kept = 0;
  VEC_FOR_EACH (each, nodes)
    if (*each != node) nodes->items[kept++] = *each;
  nodes->count = kept;
}

CudaGraph *graph_create(void) {
  CudaGraph *graph = handle_create(&runtime.graphs.graphs, sizeof *graph);
  *graph = (CudaGraph){.handle = graph->handle, .serial = ++runtime.graphs.last_serial};
  return graph;
}

// Of a launch that was checked: the array and the values in one block.
static void **copy_arguments(const cudaKernelNodeParams *kernel) {
  KernelFunction *function = NULL;
  if (registry_function(kernel->func, &function) != cudaSuccess) return NULL;
  const KernelInfo *info = kernel_info(function->kernel);
  size_t array_bytes = align_up((info->parameter_count + 1) * sizeof(void *), 64);
  void **arguments = alloc_aligned(array_bytes + info->parameter_bytes);
  for (size_t i = 0; i < info->parameter_count; i++)
    arguments[i] = memcpy((char *)arguments + array_bytes + info->parameters[i].offset,
                          kernel->kernelParams[i], info->parameters[i].bytes);
  return arguments;
}

static NodeOperation operation_copy(const NodeOperation *operation) {
  NodeOperation copy = *operation;
  if (copy.task.function)
    copy.task = task_copy(&operation->task);
  else if (copy.type == cudaGraphNodeTypeKernel)
    copy.kernel.kernelParams = copy_arguments(&operation->kernel);
  if (copy.type == cudaGraphNodeTypeGraph) {
    copy.child = graph_clone(operation->child);
    copy.child->is_child = true;
  }
  if (copy.type != cudaGraphNodeTypeConditional) return copy;
  CudaGraph **bodies = copy.conditional.phGraph_out =
      alloc_zeroed(copy.conditional.size, sizeof(CudaGraph *));
  for (unsigned i = 0; i < copy.conditional.size; i++) {
    CudaGraph *const *old = operation->conditional.phGraph_out;
    bodies[i] = old ? graph_clone(old[i]) : graph_create();
    bodies[i]->is_child = bodies[i]->is_body = true;
  }
  return copy;
}

static void operation_free(NodeOperation *operation) {
  free(operation->task.arguments);
  if (operation->type == cudaGraphNodeTypeKernel) free(operation->kernel.kernelParams);
  if (operation->type == cudaGraphNodeTypeGraph) graph_destroy(operation->child);
  for (unsigned i = 0; i < operation_body_count(operation); i++)
    graph_destroy(operation->conditional.phGraph_out[i]);
  if (operation_body_count(operation)) free(operation->conditional.phGraph_out);
}

GraphNode *graph_add(CudaGraph *graph, GraphNode *const *dependencies, size_t count,
                     const NodeOperation *operation) {
  NodeOperation copy = operation_copy(operation); // first, since a graph may be its own child
  GraphNode *node = handle_create(&runtime.graphs.nodes, sizeof *node);
  *node = (GraphNode){.handle = node->handle,
                      .graph = graph,
                      .index = graph->nodes.count,
                      .serial = ++runtime.graphs.last_serial,
                      .operation = copy};
  for (size_t i = 0; i < count; i++) VEC_PUSH(&node->dependencies, dependencies[i]);
  VEC_PUSH(&graph->nodes, node);
  return node;
}

void node_set_operation(GraphNode *node, const NodeOperation *operation) {
  NodeOperation copy = operation_copy(operation); // first, since it may borrow from the old one
  operation_free(&node->operation);
  node->operation = copy;
}

CudaGraph *graph_clone(const CudaGraph *graph) {
  CudaGraph *clone = graph_create();
  clone->references = references_copy(&graph->references);
  VEC_FOR_EACH (node, &graph->nodes)
    graph_add(clone, NULL, 0, &(*node)->operation)->origin = (*node)->serial;
  VEC_FOR_EACH (node, &clone->nodes)
    VEC_FOR_EACH (earlier, &graph->nodes.items[(*node)->index]->dependencies)
      VEC_PUSH(&(*node)->dependencies, clone->nodes.items[(*earlier)->index]);
  return clone;
}

static void node_destroy(GraphNode *node) {
  operation_free(&node->operation);
  VEC_FREE(&node->dependencies);
  handle_destroy(&runtime.graphs.nodes, &node->handle);
}

void graph_destroy(CudaGraph *graph) {
  VEC_FOR_EACH (node, &graph->nodes) node_destroy(*node);
  VEC_FREE(&graph->nodes);
  references_free(&graph->references);
  handle_destroy(&runtime.graphs.graphs, &graph->handle);
}

void graphs_reset(void) {
  FOR_EACH_LIVE (CudaGraph, graph, &runtime.graphs.graphs)
    if (!graph->is_child) graph_destroy(graph);
}

cudaError_t graph_check(const CudaGraph *graph) {
  return check_handle(&runtime.graphs.graphs, graph, cudaErrorInvalidValue);
}

cudaError_t node_check(const GraphNode *node) {
  return check_handle(&runtime.graphs.nodes, node, cudaErrorInvalidValue);
}

cudaError_t graph_check_nodes(const CudaGraph *graph, GraphNode *const *nodes, size_t count) {
  TRY(graph_check(graph));
  if (count && !nodes) return fail_null("nodes");
  for (size_t i = 0; i < count; i++) {
    TRY(node_check(nodes[i]));
    if (nodes[i]->graph != graph)
      return fail(cudaErrorInvalidValue, "the node belongs to another graph");
    for (size_t k = 0; k < i; k++)
      if (nodes[k] == nodes[i]) return fail(cudaErrorInvalidValue, "a node is listed twice");
  }
  return cudaSuccess;
}

cudaError_t graph_check_edge_data(const cudaGraphEdgeData *data, size_t count) {
  for (size_t i = 0; data && i < count; i++)
    if (data[i].from_port || data[i].to_port || data[i].type)
      return fail_feature("programmatic edges in graphs");
  return cudaSuccess;
}

cudaError_t graph_forbid_memory_nodes(const CudaGraph *graph, const char *action) {
  VEC_FOR_EACH (node, &graph->nodes) {
    cudaGraphNodeType type = (*node)->operation.type;
    if (type == cudaGraphNodeTypeMemAlloc || type == cudaGraphNodeTypeMemFree)
      return fail(cudaErrorNotSupported, "a graph that allocates or frees memory cannot %s",
                  action);
  }
  return cudaSuccess;
}

cudaError_t graph_forbid_copies(const CudaGraph *graph, const char *action) {
  VEC_FOR_EACH (node, &graph->nodes)
    if ((*node)->operation.type == cudaGraphNodeTypeConditional)
      return fail(cudaErrorNotSupported, "a graph with a conditional node cannot %s", action);
  return graph_forbid_memory_nodes(graph, action);
}

GraphNode *graph_find_clone(const CudaGraph *graph, const GraphNode *original) {
  const GraphNodes *nodes = &graph->nodes;
  if (original->index < nodes->count && nodes->items[original->index]->origin == original->serial)
    return nodes->items[original->index];
  VEC_FOR_EACH (node, nodes) {
    if ((*node)->origin == original->serial) return *node;
    const NodeOperation *operation = &(*node)->operation;
    GraphNode *inner = operation->type == cudaGraphNodeTypeGraph
                           ? graph_find_clone(operation->child, original)
                           : NULL;
    for (unsigned i = 0; !inner && i < operation_body_count(operation); i++)
      inner = graph_find_clone(operation->conditional.phGraph_out[i], original);
    if (inner) return inner;
  }
  return NULL;
}

// Depth first, with a stack of its own, because a chain may be as long as the graph.
GraphNode *graph_sort(const CudaGraph *graph, const GraphNodes *roots, GraphNodes *sorted) {
  struct {
    bool is_entered, is_sorted;
    size_t next_dependency;
  } *visits = alloc_zeroed(graph->nodes.count + 1, sizeof *visits);
  GraphNodes path = {0};
  GraphNode *on_cycle = NULL;
  VEC_FOR_EACH (root, roots) {
    if (!visits[(*root)->index].is_entered) VEC_PUSH(&path, *root);
    while (path.count) {
      GraphNode *node = VEC_LAST(&path);
      __typeof__(visits) visit = &visits[node->index];
      visit->is_entered = true;
      if (visit->next_dependency == node->dependencies.count) {
        visit->is_sorted = true;
        VEC_PUSH(sorted, node);
        path.count--;
        continue;
      }
      GraphNode *earlier = node->dependencies.items[visit->next_dependency++];
      if (!visits[earlier->index].is_entered)
        VEC_PUSH(&path, earlier);
      else if (!visits[earlier->index].is_sorted)
        on_cycle = earlier;
    }
  }
  VEC_FREE(&path);
  free(visits);
  return on_cycle;
}

// Whole graphs

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags) {
  API_CALL;
  if (!graph) return fail_null("new graph");
  TRY(check_flags(flags, 0));
  *graph = graph_create();
  return cudaSuccess;
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph) {
  API_CALL;
  if (!clone) return fail_null("new graph");
  TRY(graph_check(graph));
  TRY(graph_forbid_copies(graph, "be cloned"));
  *clone = graph_clone(graph);
  return cudaSuccess;
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count,
                                      unsigned flags) {
  API_CALL;
  TRY(graph_check(graph));
  TRY(check_flags(flags, cudaGraphUserObjectMove));
  return references_add(&graph->references, object, count, flags);
}

cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count) {
  API_CALL;
  TRY(graph_check(graph));
  return references_drop(&graph->references, object, count);
}

static cudaError_t check_not_capturing(const CudaGraph *graph) {
  if (!graph->is_capturing) return cudaSuccess;
  return fail(cudaErrorIllegalState, "a stream is still being captured into the graph");
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  API_CALL;
  TRY(graph_check(graph));
  TRY(check_not_capturing(graph));
  if (graph->is_child) return fail(cudaErrorInvalidValue, "a child graph belongs to its node");
  graph_destroy(graph);
  return cudaSuccess;
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  API_CALL;
  TRY(node_check(node));
  CudaGraph *graph = node->graph;
  TRY(check_not_capturing(graph));
  TRY(graph_forbid_memory_nodes(graph, "lose a node"));
  nodes_remove(&graph->nodes, node);
  for (size_t i = 0; i < graph->nodes.count; i++) {
    graph->nodes.items[i]->index = i;
    nodes_remove(&graph->nodes.items[i]->dependencies, node);
  }
  node_destroy(node);
  return cudaSuccess;
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *node, cudaGraphNode_t original,
                                     cudaGraph_t clone) {
  API_CALL;
  if (!node) return fail_null("result");
  TRY(node_check(original));
  TRY(graph_check(clone));
  *node = graph_find_clone(clone, original);
  return *node ? cudaSuccess : fail(cudaErrorInvalidValue, "the graph holds no clone of the node");
}

// Edges

static cudaError_t check_edges(const CudaGraph *graph, GraphNode *const *from, GraphNode *const *to,
                               size_t count, bool should_exist) {
  TRY(graph_check(graph));
  if (count && (!from || !to)) return fail_null("nodes");
  for (size_t i = 0; i < count; i++) {
    if (from[i] == to[i]) return fail(cudaErrorInvalidValue, "a node cannot depend on itself");
    TRY(graph_check_nodes(graph, (GraphNode *[]){from[i], to[i]}, 2));
    if (nodes_contain(&to[i]->dependencies, from[i]) != should_exist)
      return fail(cudaErrorInvalidValue, "the dependency %s",
                  should_exist ? "does not exist" : "exists already");
  }
  return cudaSuccess;
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, const cudaGraphEdgeData *edgeData,
                                     size_t count) {
  API_CALL;
  TRY(check_edges(graph, from, to, count, false));
  TRY(graph_check_edge_data(edgeData, count));
  for (size_t i = 0; i < count; i++) nodes_merge(&to[i]->dependencies, &from[i], 1);
  return cudaSuccess;
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to,
                                        const cudaGraphEdgeData *edgeData, size_t count) {
  API_CALL;
  TRY(check_edges(graph, from, to, count, true));
  TRY(graph_forbid_memory_nodes(graph, "lose an edge"));
  TRY(graph_check_edge_data(edgeData, count));
  for (size_t i = 0; i < count; i++) nodes_remove(&to[i]->dependencies, from[i]);
  return cudaSuccess;
}

// Lists. With no array the caller gets only the count; otherwise as many as fit, and then nulls.

static cudaError_t give(const GraphNodes *list, GraphNode **out, cudaGraphEdgeData *data,
                        size_t *count) {
  if (!count) return fail_null("count");
  for (size_t i = 0; out && i < *count; i++) out[i] = i < list->count ? list->items[i] : NULL;
  if (out && data) memset(data, 0, *count * sizeof *data);
  if (!out || list->count < *count) *count = list->count;
  return cudaSuccess;
}

// The nodes that directly follow `earlier`, or the roots if it is NULL.
static cudaError_t give_followers(const CudaGraph *graph, const GraphNode *earlier, GraphNode **out,
                                  cudaGraphEdgeData *data, size_t *count) {
  GraphNodes list = {0};
  VEC_FOR_EACH (node, &graph->nodes) {
    const GraphNodes *dependencies = &(*node)->dependencies;
    if (earlier ? nodes_contain(dependencies, earlier) : !dependencies->count)
      VEC_PUSH(&list, *node);
  }
  cudaError_t error = give(&list, out, data, count);
  VEC_FREE(&list);
  return error;
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
  API_CALL;
  TRY(graph_check(graph));
  return give(&graph->nodes, nodes, NULL, count);
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
  API_CALL;
  TRY(graph_check(graph));
  return give_followers(graph, NULL, nodes, NULL, count);
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                         cudaGraphEdgeData *edgeData, size_t *count) {
  API_CALL;
  TRY(node_check(node));
  return give(&node->dependencies, nodes, edgeData, count);
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                           cudaGraphEdgeData *edgeData, size_t *count) {
  API_CALL;
  TRY(node_check(node));
  return give_followers(node->graph, node, nodes, edgeData, count);
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                              cudaGraphEdgeData *edgeData, size_t *count) {
  API_CALL;
  TRY(graph_check(graph));
  if (!count || !from != !to) return fail_null(count ? "nodes" : "count");
  GraphNodes starts = {0}, ends = {0};
  VEC_FOR_EACH (node, &graph->nodes) {
    VEC_FOR_EACH (earlier, &(*node)->dependencies) {
      VEC_PUSH(&starts, *earlier);
      VEC_PUSH(&ends, *node);
    }
  }
  give(&starts, from, edgeData, &(size_t){*count});
  give(&ends, to, NULL, count);
  VEC_FREE(&starts);
  VEC_FREE(&ends);
  return cudaSuccess;
}
