#include "gpu/api/cudart/graph_update.h"

static bool has_rows(const cudaMemcpy3DParms *copy) {
  return copy->extent.height > 1 || copy->extent.depth > 1;
}

static bool are_same_end(cudaPitchedPtr a, cudaPos at_a, cudaPitchedPtr b, cudaPos at_b) {
  return a.ptr == b.ptr && a.pitch == b.pitch && !memcmp(&at_a, &at_b, sizeof at_a);
}

static bool are_same_copy(const cudaMemcpy3DParms *a, const cudaMemcpy3DParms *b) {
  return !memcmp(&a->extent, &b->extent, sizeof a->extent) && a->srcArray == b->srcArray &&
         a->dstArray == b->dstArray && are_same_end(a->srcPtr, a->srcPos, b->srcPtr, b->srcPos) &&
         are_same_end(a->dstPtr, a->dstPos, b->dstPtr, b->dstPos);
}

static bool have_same_shape(const cudaMemsetParams *a, const cudaMemsetParams *b) {
  return (a->height == 1 && b->height == 1) ||
         (a->height == b->height && a->width == b->width && a->pitch == b->pitch &&
          a->elementSize == b->elementSize);
}

const char *update_objection(const NodeOperation *was, const NodeOperation *is) {
  if (was->type == cudaGraphNodeTypeMemcpy && (has_rows(&was->copy) || has_rows(&is->copy)) &&
      !are_same_copy(&was->copy, &is->copy))
    return "in an executable graph, a copy of several rows cannot be changed";
  if (was->type == cudaGraphNodeTypeMemset && !have_same_shape(&was->fill.rows, &is->fill.rows))
    return "in an executable graph, a fill of several rows can change only its address and value";
  if (was->type == cudaGraphNodeTypeConditional && (was->conditional.type != is->conditional.type ||
                                                    was->conditional.size != is->conditional.size))
    return "in an executable graph, a conditional node keeps its type and size";
  if (!was->attributes.is_cooperative != !is->attributes.is_cooperative)
    return "in an executable graph, a kernel stays cooperative or not";
  return NULL;
}

// A child graph, or the bodies of a conditional node.
static CudaGraph *inner_graph(const NodeOperation *operation, unsigned index) {
  if (operation->type == cudaGraphNodeTypeGraph) return index ? NULL : operation->child;
  return index < operation_body_count(operation) ? operation->conditional.phGraph_out[index] : NULL;
}

static bool have_same_dependencies(const GraphNode *a, const GraphNode *b) {
  if (a->dependencies.count != b->dependencies.count) return false;
  for (size_t i = 0; i < a->dependencies.count; i++)
    if (a->dependencies.items[i]->index != b->dependencies.items[i]->index) return false;
  return true;
}

static cudaGraphExecUpdateResult compare_nodes(const GraphNode *old, const GraphNode *new,
                                               const char **reason) {
  if (!have_same_dependencies(old, new)) return cudaGraphExecUpdateErrorTopologyChanged;
  if (old->operation.type != new->operation.type) return cudaGraphExecUpdateErrorNodeTypeChanged;
  if (!(*reason = update_objection(&old->operation, &new->operation)))
    return cudaGraphExecUpdateSuccess;
  return old->operation.type == cudaGraphNodeTypeKernel ? cudaGraphExecUpdateErrorAttributesChanged
                                                        : cudaGraphExecUpdateErrorParametersChanged;
}

cudaGraphExecUpdateResultInfo update_compare(const CudaGraph *old, const CudaGraph *new,
                                             const char **reason) {
  if (old->nodes.count != new->nodes.count)
    return (cudaGraphExecUpdateResultInfo){.result = cudaGraphExecUpdateErrorTopologyChanged};
  VEC_FOR_EACH (node, &old->nodes) {
    GraphNode *other = new->nodes.items[(*node)->index];
    cudaGraphExecUpdateResultInfo info = {compare_nodes(*node, other, reason), other, NULL};
    for (unsigned i = 0; !info.result && inner_graph(&other->operation, i); i++)
      info = update_compare(inner_graph(&(*node)->operation, i), inner_graph(&other->operation, i),
                            reason);
    if (info.result) return info;
  }
  return (cudaGraphExecUpdateResultInfo){.result = cudaGraphExecUpdateSuccess};
}

void update_take(CudaGraph *into, const CudaGraph *from) {
  VEC_FOR_EACH (node, &into->nodes) {
    NodeOperation *own = &(*node)->operation;
    const NodeOperation *operation = &from->nodes.items[(*node)->index]->operation;
    for (unsigned i = 0; inner_graph(own, i); i++)
      update_take(inner_graph(own, i), inner_graph(operation, i));
    if (own->type == cudaGraphNodeTypeConditional)
      own->conditional.handle = operation->conditional.handle;
    if (!inner_graph(own, 0)) node_set_operation(*node, operation);
  }
  UserReferences references = references_copy(&from->references);
  references_free(&into->references);
  into->references = references;
}
