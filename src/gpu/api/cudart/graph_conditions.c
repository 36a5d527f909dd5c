#include "gpu/api/cudart/graph_conditions.h"

// Its handle is 1 + its index.
typedef struct GraphCondition {
  uint64_t graph; // the serial
  const void *created_by;
  unsigned value, first_value;
  bool is_reset, has_node;
} GraphCondition;

static GraphCondition *find(cudaGraphConditionalHandle handle) {
  return handle - 1 < runtime.graphs.conditions.count ? &runtime.graphs.conditions.items[handle - 1]
                                                      : NULL;
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle *handle, cudaGraph_t graph,
                                             unsigned defaultValue, unsigned flags) {
  API_CALL;
  if (!handle) return fail_null("new handle");
  TRY(graph_check(graph));
  TRY(check_flags(flags, cudaGraphCondAssignDefault));
  *handle = 1 + VEC_PUSH(&runtime.graphs.conditions,
                         (GraphCondition){graph->serial, runtime.platform->call.caller,
                                          .first_value = defaultValue, .is_reset = flags});
  return cudaSuccess;
}

cudaError_t condition_claim(const CudaGraph *graph, const cudaConditionalNodeParams *params) {
  static const unsigned most_bodies[] = {
      [cudaGraphCondTypeIf] = 2, [cudaGraphCondTypeWhile] = 1, [cudaGraphCondTypeSwitch] = 1 << 16};
  GraphCondition *condition = find(params->handle);
  TRY(graph_check(graph));
  if ((unsigned)params->type >= COUNT_OF(most_bodies))
    return fail(cudaErrorInvalidValue, "there is no type of condition %d", (int)params->type);
  if (!params->size || params->size > most_bodies[params->type])
    return fail(cudaErrorInvalidValue, "the size is %u; this type of node has 1 to %u bodies",
                params->size, most_bodies[params->type]);
  if (!condition || condition->has_node)
    return fail_with(
        (FailedCall){.code = cudaErrorInvalidValue,
                     .help = "create one for each node, with cudaGraphConditionalHandleCreate"},
        "the handle %s", condition ? "belongs to another node" : "was never created");
  condition->has_node = true;
  return cudaSuccess;
}

static cudaError_t check_nodes(const CudaGraph *graph, bool is_body) {
  VEC_FOR_EACH (node, &graph->nodes) {
    const NodeOperation *operation = &(*node)->operation;
    cudaGraphNodeType type = operation->type;
    if (type == cudaGraphNodeTypeGraph) TRY(check_nodes(operation->child, is_body));
    for (unsigned i = 0; i < operation_body_count(operation); i++)
      TRY(check_nodes(operation->conditional.phGraph_out[i], true));
    if (is_body && (type == cudaGraphNodeTypeHost ||
                    (type > cudaGraphNodeTypeEmpty && type != cudaGraphNodeTypeConditional)))
      return fail_with((FailedCall){.code = cudaErrorInvalidValue,
                                    .related = operation->call.caller,
                                    .related_label = "this node is in a body"},
                       "a conditional node's body can hold only kernels, copies, fills and graphs");
  }
  return cudaSuccess;
}

cudaError_t conditions_check(const CudaGraph *graph) {
  VEC_FOR_EACH (condition, &runtime.graphs.conditions)
    if (condition->graph == graph->serial && !condition->has_node)
      return fail_with((FailedCall){.code = cudaErrorInvalidValue,
                                    .related = condition->created_by,
                                    .related_label = "no conditional node has this handle"},
                       "one of the graph's conditions has no node");
  return check_nodes(graph, false);
}

void conditions_reset(const CudaGraph *graph) {
  VEC_FOR_EACH (node, &graph->nodes) {
    const NodeOperation *operation = &(*node)->operation;
    if (operation->type != cudaGraphNodeTypeConditional) continue;
    GraphCondition *condition = find(operation->conditional.handle);
    if (condition->is_reset) condition->value = condition->first_value;
    for (unsigned i = 0; i < operation->conditional.size; i++)
      conditions_reset(operation->conditional.phGraph_out[i]);
  }
}

bool condition_set(cudaGraphConditionalHandle handle, unsigned value) {
  GraphCondition *condition = find(handle);
  if (condition) condition->value = value;
  return condition;
}

const CudaGraph *condition_choose(const cudaConditionalNodeParams *params) {
  unsigned value = find(params->handle)->value;
  unsigned body = params->type == cudaGraphCondTypeSwitch ? value : !value;
  return body < params->size ? params->phGraph_out[body] : NULL;
}
