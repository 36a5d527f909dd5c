// Conditional nodes and user objects, and what their misuse returns.
#include <unistd.h>

#include <atomic>
#include <cstdio>

#define SHOW(call) (printf("%s: %d\n", #call, (int)(call)), cudaGetLastError())

__device__ int digits;
__global__ void append(int digit) { digits = 10 * digits + digit; }
__global__ void choose(cudaGraphConditionalHandle handle, unsigned value) {
  cudaGraphSetConditional(handle, value);
}
__global__ void until(cudaGraphConditionalHandle handle, int bound) {
  cudaGraphSetConditional(handle, digits < bound);
}

static cudaStream_t stream;

template <typename Work> static void add(cudaGraph_t graph, Work work) {
  cudaGraphNode_t last[8];
  size_t count = 8;
  cudaGraphGetNodes(graph, last, &count);
  cudaStreamBeginCaptureToGraph(stream, graph, count ? last + count - 1 : nullptr, nullptr,
                                count > 0, cudaStreamCaptureModeGlobal);
  work();
  cudaStreamEndCapture(stream, &graph);
}

static cudaError_t added;
static cudaGraphNode_t node;

static cudaGraph_t *add_condition(cudaGraph_t graph, cudaGraphConditionalHandle handle,
                                  cudaGraphConditionalNodeType type, unsigned size) {
  cudaGraphNode_t last[8];
  size_t count = 8;
  cudaGraphGetNodes(graph, last, &count);
  cudaGraphNodeParams params = {cudaGraphNodeTypeConditional};
  params.conditional.handle = handle;
  params.conditional.type = type;
  params.conditional.size = size;
  added = cudaGraphAddNode(&node, graph, count ? last + count - 1 : nullptr, nullptr, count > 0,
                           &params);
  return params.conditional.phGraph_out;
}

static void run_twice(const char *name, cudaGraph_t graph) {
  cudaGraphExec_t exec;
  add(graph, [] { append<<<1, 1, 0, stream>>>(9); });
  int built = cudaGraphInstantiate(&exec, graph, 0);
  cudaGraphDestroy(graph);
  for (int i = 0; i < 2; i++) {
    int value = 0;
    cudaMemcpyToSymbol(digits, &value, sizeof value);
    cudaGraphLaunch(exec, stream);
    cudaMemcpyFromSymbol(&value, digits, sizeof value);
    printf("%s: built %d, %d\n", name, built, value);
  }
  cudaGraphExecDestroy(exec);
}

static void branch(const char *name, cudaGraphConditionalNodeType type, unsigned size,
                   unsigned value) {
  cudaGraph_t graph;
  cudaGraphConditionalHandle handle;
  cudaGraphCreate(&graph, 0);
  cudaGraphConditionalHandleCreate(&handle, graph, 0, 0);
  add(graph, [&] { choose<<<1, 1, 0, stream>>>(handle, value); });
  cudaGraph_t *bodies = add_condition(graph, handle, type, size);
  for (unsigned i = 0; i < size; i++) add(bodies[i], [&] { append<<<1, 1, 0, stream>>>(i + 1); });
  run_twice(name, graph);
}

static void nested_loop() {
  cudaGraph_t graph;
  cudaGraphConditionalHandle outer, inner;
  cudaGraphCreate(&graph, 0);
  cudaGraphConditionalHandleCreate(&outer, graph, 1, cudaGraphCondAssignDefault);
  cudaGraph_t body = *add_condition(graph, outer, cudaGraphCondTypeWhile, 1);
  cudaGraphConditionalHandleCreate(&inner, body, 0, 0);
  add(body, [&] { append<<<1, 1, 0, stream>>>(1), until<<<1, 1, 0, stream>>>(inner, 100); });
  add(*add_condition(body, inner, cudaGraphCondTypeIf, 1), [] { append<<<1, 1, 0, stream>>>(2); });
  add(body, [&] { until<<<1, 1, 0, stream>>>(outer, 10000); });
  run_twice("nested", graph);
}

static void misuse() {
  cudaGraph_t graph, clone;
  cudaGraphExec_t exec, second;
  cudaGraphNodeType type;
  cudaGraphConditionalHandle handle;
  cudaGraphCreate(&graph, 0);
  SHOW(cudaGraphConditionalHandleCreate(&handle, graph, 0, 2));
  SHOW(cudaGraphConditionalHandleCreate(&handle, graph, 0, cudaGraphCondAssignDefault));
  SHOW(cudaGraphInstantiate(&exec, graph, 0));
  SHOW((add_condition(graph, handle, cudaGraphCondTypeIf, 3), added));
  SHOW((add_condition(graph, handle, cudaGraphCondTypeWhile, 2), added));
  SHOW((add_condition(graph, handle, cudaGraphCondTypeSwitch, 0), added));
  cudaGraph_t body = *add_condition(graph, handle, cudaGraphCondTypeIf, 1);
  SHOW((cudaGraphNodeGetType(node, &type), type));
  SHOW((add_condition(graph, handle, cudaGraphCondTypeIf, 1), added));
  SHOW(cudaGraphClone(&clone, graph));
  SHOW(cudaGraphInstantiate(&exec, graph, 0));
  SHOW(cudaGraphInstantiate(&second, graph, 0));
  cudaGraphExecDestroy(exec);
  cudaHostNodeParams host = {[](void *) {}, nullptr};
  SHOW(cudaGraphAddHostNode(&node, body, nullptr, 0, &host));
  SHOW(cudaGraphInstantiate(&exec, graph, 0));
  cudaGraphDestroy(graph);
}

static std::atomic<int> destroyed;
// A card's runtime calls the destructor from a thread of its own.
static int count_destroyed() { return usleep(100000), destroyed; }

static void user_objects() {
  cudaGraph_t graph, clone;
  cudaGraphExec_t exec;
  cudaUserObject_t object;
  cudaHostFn_t destroy = [](void *count) { ++*(std::atomic<int> *)count; };
  cudaGraphCreate(&graph, 0);
  add(graph, [] { append<<<1, 1, 0, stream>>>(0); });
  SHOW(cudaUserObjectCreate(&object, &destroyed, destroy, 1, 0));
  SHOW(cudaUserObjectCreate(&object, &destroyed, destroy, 0, cudaUserObjectNoDestructorSync));
  SHOW(cudaUserObjectCreate(&object, &destroyed, destroy, 1, cudaUserObjectNoDestructorSync));
  SHOW(cudaUserObjectRetain(object, 2));
  SHOW(cudaGraphRetainUserObject(graph, object, 2, cudaGraphUserObjectMove));
  SHOW(cudaGraphRetainUserObject(graph, object, 1, 0));
  SHOW(cudaUserObjectRelease(object, 1));
  SHOW(cudaGraphReleaseUserObject(graph, object, 2));
  cudaGraphClone(&clone, graph), cudaGraphInstantiate(&exec, clone, 0);
  SHOW((cudaGraphDestroy(graph), cudaGraphDestroy(clone), count_destroyed()));
  cudaGraphLaunch(exec, stream);
  SHOW((cudaGraphExecDestroy(exec), cudaDeviceSynchronize(), count_destroyed()));
}

int main() {
  cudaStreamCreate(&stream);
  branch("if", cudaGraphCondTypeIf, 1, 7), branch("if not", cudaGraphCondTypeIf, 1, 0);
  branch("then", cudaGraphCondTypeIf, 2, 1), branch("else", cudaGraphCondTypeIf, 2, 0);
  branch("case 2", cudaGraphCondTypeSwitch, 3, 2), branch("no case", cudaGraphCondTypeSwitch, 3, 3);
  branch("no trip", cudaGraphCondTypeWhile, 1, 0);
  nested_loop();
  fflush(stdout);
  user_objects();
  fflush(stdout);
  misuse();
}
