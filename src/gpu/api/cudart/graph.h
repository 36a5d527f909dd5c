// Graphs as the program builds them: nodes, each with an operation and the nodes that it follows.
#pragma once
#include "gpu/api/cudart/user_object.h"
#include "gpu/context/task.h"

typedef struct {
  int is_cooperative, priority;
  cudaAccessPolicyWindow window;
} KernelAttributes;

typedef struct {
  cudaMemsetParams rows;
  size_t slices, slice_pitch; // only a captured fill has more than one
} Fill;

// What a node does, in the API's own terms. A node's owns its kernel's arguments and its child; any
// other borrows them.
typedef struct {
  cudaGraphNodeType type;
  Call call;        // that described it, which is where findings point
  Context *context; // that was current then
  union {
    cudaKernelNodeParams kernel;
    cudaMemcpy3DParms copy;
    Fill fill;
    cudaHostNodeParams host;
    cudaGraph_t child;
    cudaEvent_t event;
    cudaMemAllocNodeParams allocation;
    void *freed;
    cudaConditionalNodeParams conditional; // a new node's has no bodies yet
  };
  KernelAttributes attributes;
  Task task; // of a kernel node that is a library's call; `kernel` is then zero
} NodeOperation;

static inline unsigned operation_body_count(const NodeOperation *operation) {
  return operation->type == cudaGraphNodeTypeConditional ? operation->conditional.size : 0;
}

typedef struct CUgraph_st CudaGraph;
typedef struct CUgraphNode_st GraphNode;
typedef VEC(GraphNode *) GraphNodes;

struct CUgraphNode_st {
  Handle handle;
  CudaGraph *graph;        // its owner
  size_t index;            // in the graph's nodes
  uint64_t serial, origin; // handles are used again; `origin` is the serial that it was cloned from
  NodeOperation operation;
  GraphNodes dependencies;
  bool is_disabled; // only in an executable graph
};

struct CUgraph_st {
  Handle handle;
  uint64_t serial;
  GraphNodes nodes; // oldest first
  bool is_child;    // owned by a node
  bool is_body;     // by a conditional one
  bool is_capturing;
  UserReferences references;
};

CudaGraph *graph_create(void);
CudaGraph *graph_clone(const CudaGraph *graph);
void graph_destroy(CudaGraph *graph);
// Destroys them all.
void graphs_reset(void);

cudaError_t graph_check(const CudaGraph *graph);
cudaError_t node_check(const GraphNode *node);
// That each is a node of the graph, and is listed once.
cudaError_t graph_check_nodes(const CudaGraph *graph, GraphNode *const *nodes, size_t count);
// That the edges are ordinary ones. `data` may be NULL.
cudaError_t graph_check_edge_data(const cudaGraphEdgeData *data, size_t count);
// `action` completes "a graph that allocates or frees memory cannot".
cudaError_t graph_forbid_memory_nodes(const CudaGraph *graph, const char *action);
// The same, and for a graph with conditional nodes too.
cudaError_t graph_forbid_copies(const CudaGraph *graph, const char *action);

// The dependencies and the operation were checked. The node gets a copy of both.
GraphNode *graph_add(CudaGraph *graph, GraphNode *const *dependencies, size_t count,
                     const NodeOperation *operation);
void node_set_operation(GraphNode *node, const NodeOperation *operation);
// The clone of `original` in the graph or its children, or NULL.
GraphNode *graph_find_clone(const CudaGraph *graph, const GraphNode *original);

// `roots` and all that they depend on, each after its dependencies and otherwise in the order of
// `roots`. Returns a node on a cycle, or else NULL. The caller frees `sorted`.
GraphNode *graph_sort(const CudaGraph *graph, const GraphNodes *roots, GraphNodes *sorted);

bool nodes_contain(const GraphNodes *nodes, const GraphNode *node);
// Adds those that are not there yet.
void nodes_merge(GraphNodes *into, GraphNode *const *nodes, size_t count);
