// What the calls of stream capture and graphs return, rightly and wrongly used.
#include <cstring>
#include <thread>

#include "show.h"

__global__ void add(int *to, int value) { to[threadIdx.x] += value; }
__global__ void scale(int *to, int value) { to[threadIdx.x] *= value; }
__device__ int variable[32];

static int *device, *pinned, pageable[32], host_calls;
static cudaStream_t s, other, blocking;
static cudaEvent_t event, old_event;
static cudaGraphExec_t ready;

static void count_call(void *step) { host_calls += *(int *)step; }
static void old_callback(cudaStream_t, cudaError_t, void *) {}

static int status_of(cudaStream_t stream) {
  cudaStreamCaptureStatus status = (cudaStreamCaptureStatus)9;
  cudaStreamIsCapturing(stream, &status);
  return status;
}

static int fetch(const int *from) {
  int value = -1;
  cudaDeviceSynchronize();
  cudaMemcpy(&value, from, sizeof value, cudaMemcpyDefault);
  return value;
}

// The type of each node, and each edge by the places of its nodes.
static void describe(cudaGraph_t graph) {
  cudaGraphNode_t nodes[32], from[32], to[32];
  size_t count = 32, edges = 32;
  if (graph && !cudaGraphGetNodes(graph, nodes, &count) &&
      !cudaGraphGetEdges(graph, from, to, nullptr, &edges)) {
    printf(" types");
    for (size_t i = 0; i < count; i++) {
      cudaGraphNodeType type;
      cudaGraphNodeGetType(nodes[i], &type);
      printf(" %d", type);
    }
    for (size_t a = 0; a < count; a++)
      for (size_t b = 0; b < count; b++)
        for (size_t i = 0; i < edges; i++)
          if (from[i] == nodes[a] && to[i] == nodes[b]) printf(", %zu>%zu", a, b);
  }
  printf("\n");
}

template <class Call>
static void during(const char *what, cudaStream_t stream, cudaStreamCaptureMode mode, Call call) {
  cudaGraph_t graph = nullptr;
  cudaStreamBeginCapture(stream, mode);
  add<<<1, 32, 0, stream>>>(device, 1);
  cudaError_t result = call();
  int status = status_of(stream);
  cudaError_t end = cudaStreamEndCapture(stream, &graph);
  printf("mode %d%s: %s -> %d, status %d, end %d, then %d %d", mode,
         stream == blocking ? ", blocking" : "", what, result, status, end, status_of(stream),
         status_of(other));
  describe(end ? nullptr : graph);
  if (graph) cudaGraphDestroy(graph);
  cudaGetLastError();
  cudaDeviceSynchronize();
}
#define IN(stream, mode, ...)                                                                      \
  during(#__VA_ARGS__, stream, cudaStreamCaptureMode##mode, [&] { return __VA_ARGS__; })
#define GLOBAL(...) IN(s, Global, __VA_ARGS__)
#define BOTH(...) (IN(s, Global, __VA_ARGS__), IN(s, Relaxed, __VA_ARGS__))
#define ALL(...) (BOTH(__VA_ARGS__), IN(blocking, Relaxed, __VA_ARGS__))

template <class Call> static cudaError_t in_thread(Call call) {
  cudaError_t result = cudaSuccess;
  std::thread([&] { result = call(), cudaGetLastError(); }).join();
  return result;
}

static cudaError_t launch_in(cudaStream_t stream, int threads = 32) {
  add<<<1, threads, 0, stream>>>(device, 1);
  return cudaGetLastError();
}

static cudaError_t order(cudaStream_t first, cudaStream_t second) {
  cudaEventRecord(event, first);
  return cudaStreamWaitEvent(second, event);
}

static void unsafe_calls() {
  void *p = nullptr, *spare[4], *spare_host[2];
  size_t size = 0;
  int freed = 0, freed_host = 0;
  float ms = 0;
  cudaStream_t made = nullptr;
  static char buffer[2][4096];
  for (void *&each : spare) cudaMalloc(&each, 4);
  for (void *&each : spare_host) cudaMallocHost(&each, 4);
  BOTH(cudaMalloc(&p, 4));
  BOTH(cudaMallocPitch(&p, &size, 4, 4));
  BOTH(cudaMallocHost(&p, 4));
  ALL(cudaFree(spare[freed++]));
  BOTH(cudaFree(nullptr));
  BOTH(cudaFreeHost(spare_host[freed_host++]));
  BOTH(cudaHostRegister(buffer[0], 64, 0));
  BOTH(cudaHostUnregister(buffer[0]));
  BOTH(cudaMallocAsync(&p, 4, other));
  BOTH(cudaFreeAsync(p, other));
  BOTH(cudaMemGetInfo(&size, &size));
  BOTH(cudaStreamCreate(&made));
  BOTH(cudaDeviceSetLimit(cudaLimitStackSize, 2048));
  ALL(cudaDeviceSynchronize());
  ALL(cudaMemcpy(pageable, device, 4, cudaMemcpyDeviceToHost));
  ALL(cudaMemcpyToSymbol(variable, pageable, 4));
  ALL(cudaMemset(device, 0, 4));
  ALL(launch_in(nullptr));
  ALL(launch_in(cudaStreamPerThread));
  ALL(cudaEventRecord(event, nullptr));
  ALL(cudaStreamSynchronize(nullptr));
  ALL(cudaStreamIsCapturing(nullptr, (cudaStreamCaptureStatus *)&size));
  BOTH(cudaStreamSynchronize(s));
  BOTH(cudaStreamQuery(s));
  BOTH(cudaStreamSynchronize(other));
  BOTH(cudaStreamQuery(other));
  BOTH(cudaEventSynchronize(old_event));
  BOTH(cudaEventQuery(old_event));
  BOTH(cudaEventElapsedTime(&ms, old_event, old_event));
  BOTH(launch_in(other));
  BOTH(cudaMemcpyAsync(pageable, device, 4, cudaMemcpyDeviceToHost, other));
  IN(s, ThreadLocal, cudaMalloc(&p, 4));
  auto allocate = [&] { return cudaMalloc(&p, 4); };
  BOTH(in_thread(allocate));
  IN(s, ThreadLocal, in_thread(allocate));
  IN(s, ThreadLocal, in_thread(cudaDeviceSynchronize));
  auto allocate_as = [&](cudaStreamCaptureMode mode) {
    cudaThreadExchangeStreamCaptureMode(&mode);
    cudaError_t result = allocate();
    cudaThreadExchangeStreamCaptureMode(&mode);
    return result;
  };
  GLOBAL(allocate_as(cudaStreamCaptureModeRelaxed));
  GLOBAL(allocate_as(cudaStreamCaptureModeThreadLocal));
  GLOBAL(in_thread([&] { return allocate_as(cudaStreamCaptureModeThreadLocal); }));
}

static void captured_calls() {
  void *p = nullptr;
  float ms = 0;
  unsigned flags = 0;
  cudaGraph_t graph = nullptr;
  GLOBAL(launch_in(s, 2048));
  GLOBAL(cudaMemcpyAsync(device, pinned, 4096, cudaMemcpyHostToDevice, s));
  GLOBAL(cudaMemcpyAsync(device, pinned, 0, cudaMemcpyHostToDevice, s));
  GLOBAL(cudaMemcpyAsync(pageable, device, 4, cudaMemcpyDeviceToHost, s));
  GLOBAL(cudaMemcpyAsync(device, pageable, 4, cudaMemcpyHostToDevice, s));
  GLOBAL(cudaMemcpyAsync(pinned, pageable, 4, cudaMemcpyHostToHost, s));
  GLOBAL(cudaMemcpy2DAsync(device, 16, pinned, 16, 8, 2, cudaMemcpyDefault, s));
  GLOBAL(cudaMemsetAsync(device, 0, 4, s));
  GLOBAL(cudaLaunchHostFunc(s, count_call, &host_calls));
  GLOBAL(cudaStreamAddCallback(s, old_callback, nullptr, 0));
  GLOBAL(cudaMallocAsync(&p, 64, s), cudaFreeAsync(p, s));
  GLOBAL(cudaFreeAsync(device, s));
  GLOBAL(cudaGraphLaunch(ready, s));
  GLOBAL(cudaStreamGetFlags(s, &flags));
  GLOBAL(cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal));
  GLOBAL(cudaEventRecord(event, s), cudaEventSynchronize(event));
  GLOBAL(cudaEventRecord(event, s), cudaEventQuery(event));
  GLOBAL(cudaEventRecord(event, s), cudaEventElapsedTime(&ms, old_event, event));
  GLOBAL(cudaEventRecord(event, s));
  TRY(cudaEventQuery(event));
  TRY(cudaEventSynchronize(event));
  TRY(cudaEventElapsedTime(&ms, old_event, event));
  TRY(cudaStreamWaitEvent(other, event));
  GLOBAL(cudaStreamWaitEvent(s, event));
  GLOBAL(cudaStreamWaitEvent(s, old_event));
  GLOBAL(cudaStreamWaitEvent(s, old_event, cudaEventWaitExternal));
  GLOBAL(cudaEventRecordWithFlags(event, s, cudaEventRecordExternal));
  TRY(cudaEventRecordWithFlags(event, s, cudaEventRecordExternal));
  TRY(cudaStreamWaitEvent(s, old_event, cudaEventWaitExternal));
  GLOBAL(order(s, other));
  GLOBAL(order(s, other), launch_in(other));
  GLOBAL(order(s, other), launch_in(other), launch_in(s), order(other, s), launch_in(s));
  GLOBAL(order(s, other), launch_in(other), order(other, s), launch_in(s));
  GLOBAL(order(s, other), launch_in(s), order(other, s), launch_in(s));
  GLOBAL(order(s, other), cudaStreamEndCapture(other, &graph));
  GLOBAL(order(s, nullptr));
  GLOBAL(cudaStreamSynchronize(s), cudaEventRecord(event, s));
  GLOBAL(cudaStreamSynchronize(s), cudaStreamSynchronize(s));
  GLOBAL(cudaStreamSynchronize(s), cudaMalloc(&p, 4));
  GLOBAL(cudaStreamSynchronize(s), cudaDeviceSynchronize());
  cudaStreamBeginCapture(other, cudaStreamCaptureModeRelaxed);
  cudaStreamBeginCapture(s, cudaStreamCaptureModeRelaxed);
  TRY(order(other, s));
  TRY(cudaStreamEndCapture(other, &graph));
  TRY(cudaStreamEndCapture(s, &graph));
  BOTH(in_thread([&] { return cudaStreamEndCapture(s, &graph); }));
  TRY(cudaStreamBeginCapture(s, (cudaStreamCaptureMode)7));
  TRY(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal));
  IN(cudaStreamPerThread, Global, cudaSuccess);
}

static cudaGraph_t new_graph() {
  cudaGraph_t graph = nullptr;
  cudaGraphCreate(&graph, 0);
  return graph;
}

static cudaGraph_t captured(void (*issue)()) {
  cudaGraph_t graph = nullptr;
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  issue();
  cudaStreamEndCapture(s, &graph);
  return graph;
}

static void capture_info() {
  cudaStreamCaptureStatus status;
  unsigned long long id = 0;
  cudaGraph_t graph = nullptr, ended = nullptr;
  const cudaGraphNode_t *last = nullptr;
  cudaGraphNode_t first, empty;
  size_t count = 9;
  TRY(cudaStreamUpdateCaptureDependencies(s, nullptr, nullptr, 0, 0));
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  launch_in(s);
  TRY(cudaStreamGetCaptureInfo(s, &status, &id, &graph, &last, nullptr, &count));
  VALUE(count);
  first = last[0];
  TRY(cudaGraphAddEmptyNode(&empty, graph, last, count));
  TRY(cudaStreamUpdateCaptureDependencies(s, &empty, nullptr, 1, cudaStreamSetCaptureDependencies));
  launch_in(s);
  TRY(cudaStreamUpdateCaptureDependencies(s, &first, nullptr, 1, cudaStreamAddCaptureDependencies));
  launch_in(s);
  TRY(cudaGraphDestroy(graph));
  TRY(cudaStreamEndCapture(s, &ended));
  VALUE(ended == graph);
  describe(ended);
  TRY(cudaStreamBeginCaptureToGraph(s, ended, &empty, nullptr, 1, cudaStreamCaptureModeGlobal));
  cudaMemsetAsync(device, 0, 4, s);
  TRY(cudaStreamEndCapture(s, &ended));
  describe(ended);
}

static void explicit_graphs() {
  cudaGraph_t graph = new_graph(), copy = nullptr, child = nullptr;
  cudaGraphNode_t fill, kernel, download, host, node, found[8];
  cudaGraphExec_t exec = nullptr;
  int value = 5, step = 2;
  size_t count = 8;
  void *arguments[] = {&device, &value};
  cudaKernelNodeParams launch = {(void *)add, 1, 32, 0, arguments, nullptr}, got = {};
  cudaMemsetParams pattern = {device, 0, 0x01020304, 4, 32, 1}, bad = pattern;
  cudaHostNodeParams call = {count_call, &step};
  TRY(cudaGraphCreate(&copy, 1));
  TRY(cudaGraphInstantiate(&exec, graph));
  TRY(cudaGraphLaunch(exec, s));
  TRY(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &pattern));
  TRY(cudaGraphAddKernelNode(&kernel, graph, &fill, 1, &launch));
  value = 1000;
  TRY(cudaGraphAddMemcpyNode1D(&download, graph, &kernel, 1, pinned, device, 128,
                               cudaMemcpyDefault));
  TRY(cudaGraphAddHostNode(&host, graph, &download, 1, &call));
  bad.elementSize = 3;
  TRY(cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &bad));
  bad.elementSize = 1;
  TRY(cudaGraphAddMemsetNode(&node, new_graph(), nullptr, 0, &bad));
  bad = pattern, bad.height = 0;
  TRY(cudaGraphAddMemsetNode(&node, new_graph(), nullptr, 0, &bad));
  bad = pattern, bad.width = 1000;
  TRY(cudaGraphAddMemsetNode(&node, new_graph(), nullptr, 0, &bad));
  TRY(cudaGraphAddMemcpyNode1D(&node, new_graph(), nullptr, 0, pinned, device, 0,
                               cudaMemcpyDefault));
  TRY(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, pinned, device, 999, cudaMemcpyDefault));
  launch.blockDim = 2048;
  TRY(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch));
  launch.blockDim = 32;
  TRY(cudaGraphAddEmptyNode(&node, new_graph(), &fill, 1));
  found[0] = found[1] = fill;
  TRY(cudaGraphAddEmptyNode(&node, graph, found, 2));
  TRY(cudaGraphAddEmptyNode(&node, graph, nullptr, 1));
  TRY(cudaGraphAddDependencies(graph, &fill, &kernel, nullptr, 1));
  TRY(cudaGraphAddDependencies(graph, &fill, &fill, nullptr, 1));
  TRY(cudaGraphRemoveDependencies(graph, &fill, &host, nullptr, 1));
  TRY(cudaGraphAddDependencies(graph, &host, &fill, nullptr, 1));
  TRY(cudaGraphInstantiate(&exec, graph));
  TRY(cudaGraphRemoveDependencies(graph, &host, &fill, nullptr, 1));
  describe(graph);
  TRY(cudaGraphGetRootNodes(graph, found, &count));
  VALUE(count == 1 && found[0] == fill && !found[1]);
  count = 2;
  TRY(cudaGraphGetNodes(graph, found, &count));
  VALUE(count);
  TRY(cudaGraphNodeGetDependencies(kernel, found, nullptr, &count));
  VALUE(count == 1 && found[0] == fill);
  TRY(cudaGraphNodeGetDependentNodes(kernel, found, nullptr, &count));
  VALUE(count == 1 && found[0] == download);
  TRY(cudaGraphKernelNodeGetParams(kernel, &got));
  VALUE(got.func == (void *)add && got.blockDim.x == 32 && *(int *)got.kernelParams[1] == 5);
  TRY(cudaGraphKernelNodeGetParams(fill, &got));
  TRY(cudaGraphKernelNodeSetParams(fill, &launch));
  cudaMemcpy3DParms box = {};
  TRY(cudaGraphMemcpyNodeGetParams(download, &box));
  VALUE(box.dstPtr.ptr == pinned && box.extent.width == 128 && box.extent.depth == 1);
  TRY(cudaGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
  auto run = [&](cudaGraphExec_t which) {
    cudaError_t result = cudaGraphLaunch(which, s);
    cudaStreamSynchronize(s);
    printf("launch %d: %x, %d calls\n", result, pinned[31], host_calls);
  };
  run(exec);
  TRY(cudaGraphKernelNodeSetParams(kernel, &launch));
  run(exec);
  value = 2, launch.func = (void *)scale;
  TRY(cudaGraphExecKernelNodeSetParams(exec, kernel, &launch));
  pattern.elementSize = 2, pattern.width = 64, pattern.value = 0x0102;
  TRY(cudaGraphExecMemsetNodeSetParams(exec, fill, &pattern));
  run(exec);
  TRY(cudaGraphNodeSetEnabled(exec, kernel, 0));
  TRY(cudaGraphNodeSetEnabled(exec, host, 0));
  run(exec);
  TRY(cudaGraphClone(&copy, graph));
  TRY(cudaGraphNodeFindInClone(&node, kernel, copy));
  TRY(cudaGraphNodeFindInClone(&found[0], kernel, graph));
  TRY(cudaGraphExecKernelNodeSetParams(exec, node, &launch));
  cudaGraphExecUpdateResultInfo info = {};
  TRY(cudaGraphExecUpdate(exec, copy, &info));
  run(exec);
  TRY(cudaGraphNodeSetEnabled(exec, kernel, 1));
  run(exec);
  TRY(cudaGraphDestroyNode(node));
  describe(copy);
  TRY(cudaGraphExecUpdate(exec, copy, &info));
  VALUE(info.result);
  cudaGraph_t outer = new_graph();
  TRY(cudaGraphAddChildGraphNode(&found[0], outer, nullptr, 0, graph));
  TRY(cudaGraphAddEventRecordNode(&found[1], outer, found, 1, event));
  TRY(cudaGraphAddEventWaitNode(&found[2], outer, found + 1, 1, old_event));
  TRY(cudaGraphAddMemcpyNodeToSymbol(&found[3], outer, found + 2, 1, variable, pinned, 128, 0,
                                     cudaMemcpyHostToDevice));
  TRY(cudaGraphChildGraphNodeGetGraph(found[0], &child));
  describe(child);
  describe(outer);
  TRY(cudaGraphDestroy(child));
  TRY(cudaGraphDestroy(graph));
  TRY(cudaGraphInstantiateWithFlags(&exec, outer, 64));
  TRY(cudaGraphInstantiateWithFlags(&exec, outer, 0));
  TRY(cudaGraphUpload(exec, s));
  run(exec);
  TRY(cudaEventSynchronize(event));
  TRY(cudaGraphDebugDotPrint(outer, "/nonexistent/graph.dot", 0));
  TRY(cudaGraphLaunch(nullptr, s));
  TRY(cudaGraphDestroy(nullptr));
  TRY(cudaGraphExecDestroy(nullptr));
  TRY(cudaGraphExecDestroy(exec));
}

static void updates() {
  cudaGraphExec_t exec = nullptr;
  cudaGraphInstantiate(&exec, captured([] { launch_in(s), cudaMemsetAsync(device, 0, 8, s); }));
  auto update = [&](cudaGraph_t graph) {
    cudaGraphExecUpdateResultInfo info = {};
    cudaError_t result = cudaGraphExecUpdate(exec, graph, &info);
    printf("update %d: result %d, node %d\n", result, info.result, info.errorNode != nullptr);
    cudaGetLastError();
  };
  update(captured([] { launch_in(s, 8), cudaMemsetAsync(device + 1, 1, 4, s); }));
  update(captured([] { scale<<<1, 8, 0, s>>>(device, 1), cudaMemsetAsync(device, 0, 8, s); }));
  update(captured([] { launch_in(s), launch_in(s); }));
  update(captured([] { launch_in(s); }));
  update(captured([] {
    order(s, other), launch_in(s), cudaMemsetAsync(device, 0, 8, other), order(other, s);
  }));
}

static void graph_memory() {
  static int *scratch;
  cudaGraphExec_t exec = nullptr, second = nullptr;
  cudaGraph_t copy = nullptr, graph = captured([] {
                                cudaMallocAsync(&scratch, 128, s);
                                cudaMemsetAsync(scratch, 0, 128, s);
                                add<<<1, 32, 0, s>>>(scratch, 7);
                              });
  cudaGraphNode_t node, freeing;
  size_t one = 1;
  describe(graph);
  TRY(cudaGraphClone(&copy, graph));
  TRY(cudaGraphAddChildGraphNode(&node, new_graph(), nullptr, 0, graph));
  cudaGraphGetNodes(graph, &node, &one);
  TRY(cudaGraphDestroyNode(node));
  TRY(cudaGraphInstantiate(&exec, graph));
  TRY(cudaGraphInstantiate(&second, graph));
  TRY(cudaGraphLaunch(exec, s));
  VALUE(fetch(scratch));
  TRY(cudaGraphLaunch(exec, s));
  TRY(cudaFreeAsync(scratch, s));
  TRY(cudaGraphLaunch(exec, s));
  VALUE(fetch(scratch));
  TRY(cudaFree(scratch));
  TRY(cudaGraphExecDestroy(exec));
  TRY(cudaGraphInstantiateWithFlags(&exec, graph, cudaGraphInstantiateFlagAutoFreeOnLaunch));
  TRY(cudaGraphLaunch(exec, s));
  TRY(cudaGraphLaunch(exec, s));
  VALUE(fetch(scratch));
  cudaGraph_t release = new_graph();
  TRY(cudaGraphAddMemFreeNode(&freeing, release, nullptr, 0, device));
  TRY(cudaGraphAddMemFreeNode(&freeing, release, nullptr, 0, scratch));
  TRY(cudaGraphAddMemFreeNode(&freeing, release, nullptr, 0, scratch));
  TRY(cudaGraphInstantiate(&second, release));
  TRY(cudaGraphLaunch(second, s));
  TRY(cudaGraphLaunch(second, s));
  cudaMemAllocNodeParams wanted = {};
  wanted.bytesize = 256;
  graph = new_graph();
  TRY(cudaGraphAddMemAllocNode(&node, graph, nullptr, 0, &wanted));
  wanted.poolProps.allocType = cudaMemAllocationTypePinned;
  wanted.poolProps.location.type = cudaMemLocationTypeDevice;
  TRY(cudaGraphAddMemAllocNode(&node, graph, nullptr, 0, &wanted));
  TRY(cudaGraphAddMemFreeNode(&freeing, graph, nullptr, 0, wanted.dptr));
  TRY(cudaDeviceGraphMemTrim(0));
}

static void other_calls() {
  int number = -1;
  size_t offset = 0, bytes = 0;
  char bus[32];
  const char *name = "";
  TRY(cudaFuncGetName(&name, (const void *)add));
  printf("%s\n", name);
  TRY(cudaFuncGetParamInfo((const void *)add, 1, &offset, &bytes));
  VALUE(offset * 100 + bytes);
  TRY(cudaFuncGetParamInfo((const void *)add, 2, &offset, &bytes));
  cudaDeviceGetPCIBusId(bus, sizeof bus, 0);
  TRY(cudaDeviceGetByPCIBusId(&number, bus));
  TRY(cudaDeviceGetByPCIBusId(&number, "00ff:ff:1f.0"));
  TRY(cudaDeviceGetByPCIBusId(&number, "none"));
  TRY(cudaSetValidDevices(&number, 1));
  TRY(cudaStreamCopyAttributes(other, s));
}

int main(int count, char **arguments) {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  cudaMalloc(&device, 128);
  cudaMemset(device, 0, 128);
  cudaMallocHost(&pinned, 128);
  memset(pinned, 0, 128);
  cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
  cudaStreamCreate(&blocking);
  cudaEventCreate(&event);
  cudaEventCreate(&old_event);
  cudaEventRecord(old_event, s);
  cudaGraphInstantiate(&ready, captured([] { launch_in(s); }));
  cudaDeviceSynchronize();
  void (*parts[])() = {unsafe_calls, captured_calls, capture_info, explicit_graphs,
                       updates,      graph_memory,   other_calls};
  for (int i = 0; i < 7; i++)
    if (count < 2 || arguments[1][0] == '0' + i) parts[i]();
  return 0;
}
