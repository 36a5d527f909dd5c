// Graphs under the checks and the clock, and the runtime under many threads. The argument picks a
// case.
#include <atomic>
#include <bitset>
#include <random>
#include <thread>
#include <vector>

#include "../host_checks/cases.h"

__global__ void add(int *to, int value) { to[threadIdx.x] += value; }
__global__ void nothing() {}

enum { NODES = 40, TRIALS = 30 };

// Each node adds to the words that are listed for it.
struct Words {
  int count, at[2 * NODES];
};
__global__ void bump(int *data, Words words) {
  for (int i = 0; i < words.count; i++) data[words.at[i]]++;
}

// Every two nodes that a path joins share a word; with `races`, so do two that none joins. Nodes
// are created in another order than they depend on each other, and some are children.
static void run_random_graph(std::mt19937 &random, int *data, bool races) {
  std::bitset<NODES> follows[NODES], reaches[NODES];
  Words words[NODES] = {};
  int next_word = 0;
  for (int later = 0; later < NODES; later++)
    for (int earlier = 0; earlier < later; earlier++) {
      if (random() % 12) continue;
      follows[later][earlier] = reaches[later][earlier] = true;
      reaches[later] |= reaches[earlier];
    }
  auto share = [&](int a, int b) {
    words[a].at[words[a].count++] = words[b].at[words[b].count++] = next_word++;
  };
  for (int later = 0; later < NODES; later++)
    for (int earlier = 0; earlier < later; earlier++)
      if (reaches[later][earlier]) share(earlier, later);
  while (races) {
    int a = int(random() % NODES), b = int(random() % NODES);
    races = a >= b || reaches[b][a];
    if (!races) share(a, b);
  }

  cudaGraph_t graph, child;
  cudaGraphNode_t nodes[NODES];
  cudaGraphExec_t exec;
  cudaGraphCreate(&graph, 0);
  for (int created = 0; created < NODES; created++) {
    int i = created * 7 % NODES;
    void *arguments[] = {&data, &words[i]};
    cudaKernelNodeParams kernel = {(void *)bump, 1, 1, 0, arguments, nullptr};
    cudaGraphCreate(&child, 0);
    cudaGraphAddKernelNode(&nodes[i], i % 5 ? graph : child, nullptr, 0, &kernel);
    if (i % 5 == 0) cudaGraphAddChildGraphNode(&nodes[i], graph, nullptr, 0, child);
    cudaGraphDestroy(child);
  }
  for (int later = 0; later < NODES; later++)
    for (int earlier = 0; earlier < later; earlier++)
      if (follows[later][earlier])
        cudaGraphAddDependencies(graph, &nodes[earlier], &nodes[later], nullptr, 1);
  cudaGraphInstantiate(&exec, graph);
  cudaGraphLaunch(exec, nullptr);
  cudaGraphExecDestroy(exec);
  cudaGraphDestroy(graph);
}

static void run_random_graphs(bool races) {
  std::mt19937 random(races);
  int *data = zeroed_on_device();
  for (int trial = 0; trial < TRIALS; trial++) run_random_graph(random, data, races);
  cudaFree(data);
}

CASE(ordered_graphs) { run_random_graphs(false); }
CASE(racing_graphs) { run_random_graphs(true); }

template <class Issue> static cudaGraph_t captured(cudaStream_t stream, Issue issue) {
  cudaGraph_t graph = nullptr;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal);
  issue();
  cudaStreamEndCapture(stream, &graph);
  return graph;
}

static cudaGraphExec_t executable(cudaGraph_t graph) {
  cudaGraphExec_t exec = nullptr;
  cudaGraphInstantiate(&exec, graph);
  return exec;
}

template <class Issue> static float microseconds(cudaStream_t stream, Issue issue) {
  cudaEvent_t start, stop;
  float ms = 0;
  cudaEventCreate(&start), cudaEventCreate(&stop);
  cudaEventRecord(start, stream);
  issue();
  cudaEventRecord(stop, stream);
  cudaEventSynchronize(stop);
  cudaEventElapsedTime(&ms, start, stop);
  return ms * 1000;
}

// Prints the time of one empty kernel in a chain, and of two copies in opposite directions, first
// one after the other and then side by side.
CASE(times) {
  const size_t bytes = 1 << 20;
  cudaStream_t stream = new_stream();
  auto time_of = [&](cudaGraph_t graph) {
    cudaGraphExec_t exec = executable(graph);
    return microseconds(stream, [&] { cudaGraphLaunch(exec, stream); });
  };
  printf("%f\n", time_of(captured(stream,
                                  [&] {
                                    for (int i = 0; i < 100; i++) nothing<<<1, 32, 0, stream>>>();
                                  })) /
                     100);
  char *host, *device;
  cudaMallocHost(&host, 2 * bytes);
  cudaMalloc(&device, 2 * bytes);
  cudaMemset(device, 0, 2 * bytes);
  cudaDeviceSynchronize();
  for (size_t dependencies : {1, 0}) {
    cudaGraph_t graph;
    cudaGraphNode_t up, down;
    cudaGraphCreate(&graph, 0);
    cudaGraphAddMemcpyNode1D(&up, graph, nullptr, 0, device, host, bytes, cudaMemcpyDefault);
    cudaGraphAddMemcpyNode1D(&down, graph, &up, dependencies, host + bytes, device + bytes, bytes,
                             cudaMemcpyDefault);
    printf("%f\n", time_of(graph));
  }
  cudaDeviceReset();
}

CASE(drawing) {
  cudaStream_t stream = new_stream();
  int *data = zeroed_on_device();
  auto issue = [&] {
    cudaMemsetAsync(data, 0, 128, stream);
    add<<<2, 32, 0, stream>>>(data, 1);
  };
  cudaGraphDebugDotPrint(captured(stream, issue), "graph.dot", cudaGraphDebugDotFlagsVerbose);
  cudaFree(data);
}

// Each thread allocates, launches and captures in its own stream, and makes its own mistakes.
static bool work_alone(int number) {
  cudaStream_t stream = cudaStreamPerThread;
  bool is_right = true;
  for (int round = 0; round < 50; round++) {
    int *data, *host;
    cudaMalloc(&data, 128);
    cudaMallocHost(&host, 128);
    cudaMemsetAsync(data, 0, 128, stream);
    add<<<1, 32, 0, stream>>>(data, round);
    cudaGraphExec_t exec =
        executable(captured(stream, [&] { add<<<1, 32, 0, stream>>>(data, number); }));
    cudaGraphLaunch(exec, stream);
    cudaGraphLaunch(exec, stream);
    cudaMemcpyAsync(host, data, 128, cudaMemcpyDeviceToHost, stream);
    if (number % 2) cudaSetDevice(9);
    cudaStreamSynchronize(stream);
    is_right &= host[31] == round + 2 * number;
    is_right &= cudaGetLastError() == (number % 2 ? cudaErrorInvalidDevice : cudaSuccess);
    cudaGraphExecDestroy(exec);
    cudaFreeHost(host);
    cudaFree(data);
  }
  return is_right;
}

CASE(threads) {
  std::atomic<int> right{0};
  std::vector<std::thread> threads(8);
  for (int i = 0; i < 8; i++) threads[i] = std::thread([&right, i] { right += work_alone(i); });
  for (std::thread &thread : threads) thread.join();
  printf("%d right, last error %d\n", right.load(), cudaGetLastError());
}

CASE(threads_share_a_buffer) {
  int *data = zeroed_on_device();
  std::thread([&] { add<<<1, 32, 0, cudaStreamPerThread>>>(data, 1); }).join();
  add<<<1, 32, 0, cudaStreamPerThread>>>(data, 1);
  cudaFree(data);
}

__device__ __attribute__((noinline)) int descend(int depth) {
  volatile int frame[256];
  frame[depth % 256] = 1;
  return depth ? descend(depth - 1) + frame[depth % 256] : 0;
}
__global__ void recurse(int depth) { printf("%d\n", descend(depth)); }

// It needs about 300 KB.
CASE(deep_calls) {
  recurse<<<1, 1>>>(300);
  cudaDeviceSynchronize();
}

CASE(deep_calls_with_a_limit) {
  cudaDeviceSetLimit(cudaLimitStackSize, 400 << 10);
  deep_calls();
}

int main(int, char **argv) { return run_case(argv[1]); }
