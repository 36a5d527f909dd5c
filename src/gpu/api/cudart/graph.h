// Graphs as the program builds them: nodes, each with an operation and the nodes that it follows.
#pragma once
#include "gpu/api/cudart/runtime.h"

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

typedef struct CUgraph_st Graph;
typedef struct CUgraphNode_st Node;
typedef VEC(Node *) Nodes;

struct CUgraphNode_st {
  Handle handle;
  Graph *graph;            // its owner
  size_t index;            // in the graph's nodes
  uint64_t serial, origin; // handles are used again; `origin` is the serial that it was cloned from
  Operation operation;
  Nodes dependencies;
  bool is_disabled; // only in an executable graph
};

struct CUgraph_st {
  Handle handle;
  uint64_t serial;
  Nodes nodes;   // oldest first
  bool is_child; // owned by a node
  bool is_capturing;
};

Graph *graph_create(void);
Graph *graph_clone(const Graph *graph);
void graph_destroy(Graph *graph);
// Destroys them all.
void graphs_reset(void);

cudaError_t graph_check(const Graph *graph);
cudaError_t node_check(const Node *node);
// That each is a node of the graph, and is listed once.
cudaError_t graph_check_nodes(const Graph *graph, Node *const *nodes, size_t count);
// That the edges are ordinary ones. `data` may be NULL.
void graph_check_edge_data(const cudaGraphEdgeData *data, size_t count);
// `action` completes "a graph that allocates or frees memory cannot".
cudaError_t graph_forbid_memory_nodes(const Graph *graph, const char *action);

// The dependencies and the operation were checked. The node gets a copy of both.
Node *graph_add(Graph *graph, Node *const *dependencies, size_t count, const Operation *operation);
void node_set_operation(Node *node, const Operation *operation);
// The clone of `original` in the graph or its children, or NULL.
Node *graph_find_clone(const Graph *graph, const Node *original);

// `roots` and all that they depend on, each after its dependencies and otherwise in the order of
// `roots`. Returns a node on a cycle, or else NULL. The caller frees `sorted`.
Node *graph_sort(const Graph *graph, const Nodes *roots, Nodes *sorted);

bool nodes_contain(const Nodes *nodes, const Node *node);
// Adds those that are not there yet.
void nodes_merge(Nodes *into, Node *const *nodes, size_t count);
