// Which changes an executable graph takes: from cudaGraphExecUpdate, with its result, and from the
// call that sets one node's parameters.
#include <cstdio>

static char *a, *b, *pinned, *other_pinned, pageable[4096];

template <typename Params, typename Add, typename Set>
static void change(const char *name, Params from, Params to, Add add, Set set) {
  cudaGraph_t graphs[2];
  cudaGraphNode_t nodes[2];
  cudaGraphExec_t execs[2];
  cudaGraphExecUpdateResultInfo info;
  for (int i = 0; i < 2; i++) {
    cudaGraphCreate(&graphs[i], 0);
    add(&nodes[i], graphs[i], nullptr, 0, i ? &to : &from);
    cudaGraphInstantiate(&execs[i], graphs[0], 0);
  }
  int built = cudaGetLastError(), updated = cudaGraphExecUpdate(execs[0], graphs[1], &info);
  printf("%s: built %d, update %d (result %d, node %d), set %d\n", name, built, updated,
         (int)info.result, info.errorNode == nodes[1], (int)set(execs[1], nodes[0], &to));
  cudaGetLastError();
  for (int i = 0; i < 2; i++) cudaGraphExecDestroy(execs[i]), cudaGraphDestroy(graphs[i]);
}

static cudaMemcpy3DParms box(void *to, void *from, size_t width, size_t rows = 1, size_t slices = 1,
                             size_t pitch = 64) {
  cudaMemcpy3DParms copy = {};
  if (rows == 1 && slices == 1) pitch = width;
  copy.dstPtr = make_cudaPitchedPtr(to, pitch, width, rows);
  copy.srcPtr = make_cudaPitchedPtr(from, pitch, width, rows);
  copy.extent = make_cudaExtent(width, rows, slices);
  copy.kind = cudaMemcpyDefault;
  return copy;
}

static cudaMemsetParams rows(void *to, size_t width, size_t height = 1, size_t pitch = 64,
                             unsigned value = 1, unsigned size = 1) {
  return {to, pitch, value, size, width, height};
}

__global__ void first(char *) {}
__global__ void second(char *) {}

static cudaKernelNodeParams kernel(void (*function)(char *), unsigned blocks) {
  static void *arguments[] = {&a};
  return {(void *)function, dim3(blocks), dim3(32), 0, arguments, nullptr};
}

#define COPY(from, to)                                                                             \
  change(#from " to " #to, from, to, cudaGraphAddMemcpyNode, cudaGraphExecMemcpyNodeSetParams)
#define FILL(from, to)                                                                             \
  change(#from " to " #to, from, to, cudaGraphAddMemsetNode, cudaGraphExecMemsetNodeSetParams)

static void change_cooperation(int from, int to) {
  cudaGraph_t graphs[2];
  cudaGraphExec_t exec;
  cudaGraphExecUpdateResultInfo info;
  for (int i = 0; i < 2; i++) {
    cudaGraphNode_t node;
    cudaKernelNodeParams params = kernel(first, 1);
    cudaKernelNodeAttrValue value = {};
    value.cooperative = i ? to : from;
    cudaGraphCreate(&graphs[i], 0);
    cudaGraphAddKernelNode(&node, graphs[i], nullptr, 0, &params);
    cudaGraphKernelNodeSetAttribute(node, cudaKernelNodeAttributeCooperative, &value);
  }
  cudaGraphInstantiate(&exec, graphs[0], 0);
  int updated = cudaGraphExecUpdate(exec, graphs[1], &info);
  printf("cooperative %d to %d: update %d (result %d)\n", from, to, updated, (int)info.result);
  cudaGetLastError();
}

int main() {
  cudaMalloc(&a, 1 << 24), cudaMalloc(&b, 1 << 24);
  cudaMallocHost(&pinned, 4096), cudaMallocHost(&other_pinned, 4096);
  COPY(box(a, b, 32), box(a, b, 1 << 24));
  COPY(box(a, b, 32), box(b, a + 1, 7));
  COPY(box(a, b, 32), box(pinned, b, 32));
  COPY(box(a, b, 32), box(a, pinned, 32));
  COPY(box(a, b, 32), box(a, pageable, 32));
  COPY(box(a, pinned, 32), box(a, b, 32));
  COPY(box(a, pinned, 32), box(pinned, a, 32));
  COPY(box(a, pinned, 32), box(b, other_pinned, 64));
  COPY(box(a, pinned, 32), box(a, pageable, 32));
  COPY(box(a, pageable, 32), box(a, pinned, 32));
  COPY(box(a, pageable, 32), box(b, pageable + 64, 64));
  COPY(box(pinned, a, 32), box(pageable, a, 32));
  COPY(box(pageable, a, 32), box(pinned, a, 32));
  COPY(box(pinned, other_pinned, 32), box(other_pinned, pinned, 64));
  COPY(box(pinned, other_pinned, 32), box(pinned, pageable, 32));
  COPY(box(a, b, 32), box(a, b, 32, 4));
  COPY(box(a, b, 32, 4), box(a, b, 32));
  COPY(box(a, b, 32, 4), box(a, b, 32, 4));
  COPY(box(a, b, 32, 4), box(b, a, 32, 4));
  COPY(box(a, b, 32, 4), box(a, b, 32, 8));
  COPY(box(a, b, 32, 4), box(a, b, 16, 4));
  COPY(box(a, b, 32, 4), box(a, b, 32, 4, 1, 128));
  COPY(box(a, b, 64, 4), box(a, b, 64, 8));
  COPY(box(a, b, 32, 4), box(pinned, b, 32, 4));
  COPY(box(a, b, 32, 4, 2), box(a, b, 32, 4, 2));
  COPY(box(a, b, 32, 4, 2), box(b, a, 32, 4, 2));
  FILL(rows(a, 32), rows(b, 32, 1, 64, 2));
  FILL(rows(a, 32), rows(a, 64));
  FILL(rows(a, 32), rows(a, 1 << 24));
  FILL(rows(a, 1 << 24), rows(a + 1, 7));
  FILL(rows(a, 32), rows(a, 32, 1, 64, 1, 4));
  FILL(rows(a, 32), rows(pinned, 32));
  FILL(rows(pinned, 32), rows(a, 32));
  FILL(rows(a, 32), rows(a, 32, 4));
  FILL(rows(a, 32, 4), rows(a, 32));
  FILL(rows(a, 32, 4), rows(a, 32, 4));
  FILL(rows(a, 32, 4), rows(b, 32, 4, 64, 2));
  FILL(rows(a, 32, 4), rows(a, 32, 8));
  FILL(rows(a, 32, 4), rows(a, 16, 4));
  FILL(rows(a, 32, 4), rows(a, 32, 4, 128));
  FILL(rows(a, 16, 4), rows(a, 16, 4, 64, 1, 4));
  change("another kernel", kernel(first, 1), kernel(second, 9), cudaGraphAddKernelNode,
         cudaGraphExecKernelNodeSetParams);
  change_cooperation(0, 1), change_cooperation(1, 0), change_cooperation(1, 1);
  cudaFree(a), cudaFree(b), cudaFreeHost(pinned), cudaFreeHost(other_pinned);
}
