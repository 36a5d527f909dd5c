// A graph comes in, and a file for Graphviz goes out.
#include "base/file.h"
#include "gpu/api/cudart/operation.h"
#include "gpu/api/cudart/registry.h"

static void write_kernel(Text *text, const cudaKernelNodeParams *kernel) {
  KernelFunction *function = NULL;
  dim3 grid = kernel->gridDim, block = kernel->blockDim;
  if (registry_function(kernel->func, &function) != cudaSuccess) return;
  text_format(text, "\\n%s\\n<<<(%u,%u,%u), (%u,%u,%u), %u>>>", kernel_info(function->kernel)->name,
              grid.x, grid.y, grid.z, block.x, block.y, block.z, kernel->sharedMemBytes);
}

static size_t bytes_of(const NodeOperation *operation) {
  const cudaExtent *box = &operation->copy.extent;
  const cudaMemsetParams *rows = &operation->fill.rows;
  switch (operation->type) {
  case cudaGraphNodeTypeMemcpy: return box->width * box->height * box->depth;
  case cudaGraphNodeTypeMemset:
    return rows->elementSize * rows->width * rows->height * operation->fill.slices;
  case cudaGraphNodeTypeMemAlloc: return operation->allocation.bytesize;
  default: return 0;
  }
}

// Nodes are named after their places, as "node_2_0" in a child, so that each run gives one text.
static void write_graph(Text *text, const CudaGraph *graph, const char *prefix) {
  Arena arena = {0};
  VEC_FOR_EACH (node, &graph->nodes) {
    const NodeOperation *operation = &(*node)->operation;
    const char *name = arena_format(&arena, "%s_%zu", prefix, (*node)->index);
    text_format(text, "  %s [label=\"%s", name, operation_noun(operation->type));
    if (operation->task.function)
      text_format(text, "\\n%s", operation->call.name);
    else if (operation->type == cudaGraphNodeTypeKernel)
      write_kernel(text, &operation->kernel);
    if (bytes_of(operation)) text_format(text, "\\n%zu bytes", bytes_of(operation));
    text_format(text, "\"];\n");
    if (operation->type == cudaGraphNodeTypeGraph) {
      text_format(text, "  subgraph cluster_%s {\n  %s;\n", name, name);
      write_graph(text, operation->child, name);
      text_format(text, "  }\n");
    }
    for (unsigned i = 0; i < operation_body_count(operation); i++) {
      text_format(text, "  subgraph cluster_%s_%u {\n  label=\"body %u of %s\";\n", name, i, i,
                  name);
      write_graph(text, operation->conditional.phGraph_out[i],
                  arena_format(&arena, "%s_%u", name, i));
      text_format(text, "  }\n");
    }
  }
  VEC_FOR_EACH (node, &graph->nodes)
    VEC_FOR_EACH (earlier, &(*node)->dependencies)
      text_format(text, "  %s_%zu -> %s_%zu;\n", prefix, (*earlier)->index, prefix, (*node)->index);
  arena_free(&arena);
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char *path, unsigned flags) {
  API_CALL;
  (void)flags; // they ask for details, and those of use are always given
  if (!path) return fail_null("path");
  TRY(graph_check(graph));
  Text text = {0};
  Diag diag = {0};
  text_format(&text, "digraph dot {\n  node [shape=box];\n");
  write_graph(&text, graph, "node");
  text_format(&text, "}\n");
  bool is_written = file_write(path, text.bytes, text.length, &diag);
  text_free(&text);
  return is_written ? cudaSuccess : fail(cudaErrorOperatingSystem, "%s", diag.message);
}
