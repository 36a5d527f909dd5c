// Correct programs in which work waits for the host or for other work. Each prints its name and 1.
#include <cooperative_groups.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <thread>
#include <vector>

#define SHOW(holds) printf("%s %d\n", __func__, (int)(holds))

static cudaStream_t a, b, apart;
static volatile int *pinned;
static int *device;

__global__ void gate(volatile int *flag) {
  while (!*flag) continue;
}
__global__ void put(int *to, int value) { *to = value; }
__global__ void add(int *to, int value) { *to += value; }

static int fetch(const int *from) {
  int value = 0;
  cudaMemcpy(&value, from, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}

__global__ void twice(volatile int *box) {
  while (!box[0]) continue;
  box[1] = 2 * box[0];
}

static void host_flag(volatile int *box) {
  box[0] = box[1] = 0;
  twice<<<1, 1>>>(box);
  box[0] = 21;
  cudaDeviceSynchronize();
  SHOW(box[1] == 42);
}

// Longer than it takes to name a deadlock.
static void slow_thread_releases() {
  pinned[0] = 0;
  gate<<<4, 64>>>(pinned);
  std::thread other([] { usleep(900000), pinned[0] = 1; });
  SHOW(cudaDeviceSynchronize() == cudaSuccess);
  other.join();
}

static void later_work_queues() {
  cudaEvent_t done;
  cudaEventCreate(&done);
  int source = 5, *scratch;
  cudaStream_t brief;
  cudaStreamCreate(&brief);
  gate<<<1, 1, 0, brief>>>(pinned);
  cudaMemcpyAsync(device, &source, sizeof source, cudaMemcpyHostToDevice, brief);
  source = -1;
  cudaMallocAsync(&scratch, sizeof(int), brief);
  cudaMemsetAsync(scratch, 0, sizeof(int), brief);
  cudaFreeAsync(scratch, brief);
  cudaEventRecord(done, brief);
  cudaStreamDestroy(brief);
  cudaStreamWaitEvent(apart, done);
  add<<<1, 1, 0, apart>>>(device, 10);
  cudaEventRecord(done, b); // the wait above keeps to the earlier record
  put<<<1, 1, 0, b>>>(device + 1, 7);
  bool others_go_on =
      cudaStreamSynchronize(b) == cudaSuccess && cudaEventQuery(done) == cudaSuccess;
  cudaEventDestroy(done);
  bool is_held =
      cudaStreamQuery(apart) == cudaErrorNotReady && cudaStreamQuery(0) == cudaErrorNotReady;
  pinned[0] = 1;
  cudaStreamSynchronize(apart);
  SHOW(others_go_on && is_held && fetch(device) == 15 && cudaGetLastError() == cudaSuccess);
}

static void default_stream_follows() {
  gate<<<1, 1, 0, a>>>(pinned);
  put<<<1, 1, 0, a>>>(device, 1);
  add<<<1, 1>>>(device, 10);
  add<<<1, 1, 0, b>>>(device, 100);
  pinned[0] = 1;
  SHOW(fetch(device) == 111);
}

static void graph_queues() {
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cudaEvent_t edge;
  cudaEventCreate(&edge);
  cudaStreamBeginCapture(a, cudaStreamCaptureModeGlobal);
  cudaEventRecord(edge, a), cudaStreamWaitEvent(b, edge);
  gate<<<1, 1, 0, b>>>(pinned);
  add<<<1, 1, 0, b>>>(device, 1);
  add<<<1, 1, 0, a>>>(device + 1, 1);
  cudaEventRecord(edge, b), cudaStreamWaitEvent(a, edge);
  add<<<1, 1, 0, a>>>(device, 10);
  cudaStreamEndCapture(a, &graph);
  cudaGraphInstantiate(&exec, graph, 0);
  for (int i = 0; i < 3; i++) cudaGraphLaunch(exec, a);
  cudaGraphExecDestroy(exec), cudaGraphDestroy(graph), cudaEventDestroy(edge);
  pinned[0] = 1;
  SHOW(fetch(device) == 33 && fetch(device + 1) == 3);
}

__global__ void serve(volatile int *box, int *data) {
  __shared__ int request;
  for (int served = 0;; served++) {
    if (threadIdx.x == 0) request = box[0];
    __syncthreads();
    int seen = request;
    if (seen < 0) return;
    if (seen > served) data[threadIdx.x] += seen;
    __threadfence_system();
    __syncthreads();
    if (seen <= served)
      served--;
    else if (threadIdx.x == 0)
      box[1] = seen;
  }
}

static void persistent_kernel() {
  int *data, right = 0;
  cudaMallocManaged(&data, 64 * sizeof(int));
  cudaMemsetAsync(data, 0, 64 * sizeof(int), a);
  serve<<<1, 64, 0, a>>>(pinned, data);
  for (int request = 1; request <= 100; request++) {
    pinned[0] = request;
    while (pinned[1] != request) continue;
    right += data[63] == request * (request + 1) / 2;
  }
  pinned[0] = -1;
  cudaStreamSynchronize(a);
  SHOW(right == 100);
  cudaFree(data);
}

__global__ void rally(int *ball, int parity, int rounds) {
  for (int hit = parity; hit < rounds; hit += 2) {
    while (atomicAdd(ball, 0) != hit) continue;
    __threadfence();
    ball[1] += hit;
    __threadfence();
    atomicExch(ball, hit + 1);
  }
}

static void kernels_take_turns(int first) {
  rally<<<1, 1, 0, a>>>(device, first, 200);
  rally<<<1, 1, 0, b>>>(device, !first, 200);
  SHOW(fetch(device + 1) == 199 * 200 / 2);
}

__global__ void count_polls(volatile int *flag, unsigned long long *polls) {
  unsigned long long count = 0;
  while (!flag[0]) count++;
  *polls = count;
}

static void flag_by_copy() {
  int one = 1;
  count_polls<<<1, 1, 0, a>>>(device, (unsigned long long *)(device + 2));
  cudaMemcpyAsync(device, &one, sizeof one, cudaMemcpyHostToDevice, apart);
  SHOW(cudaDeviceSynchronize() == cudaSuccess);
}

__global__ void beat(int *flag) {
  while (!atomicAdd(flag, 0)) atomicAdd(flag + 1, 1);
}

static void kernel_stores_as_it_waits() {
  beat<<<1, 1, 0, a>>>(device);
  cudaMemsetAsync(device, 1, sizeof(int), b);
  SHOW(fetch(device + 1) > 0);
}

__global__ void whole_grid(volatile int *flag, int *count) {
  if (blockIdx.x == 0 && threadIdx.x == 0)
    while (!*flag) __nanosleep(100);
  cooperative_groups::this_grid().sync();
  atomicAdd(count, 1);
}

static void cooperative_kernel() {
  void *arguments[] = {&pinned, &device};
  cudaLaunchCooperativeKernel((void *)whole_grid, 6, 64, arguments);
  pinned[0] = 1;
  SHOW(fetch(device) == 6 * 64);
}

__global__ void with_timeout(volatile int *flag, int *timed_out) {
  long long start = clock64();
  while (!*flag && clock64() - start < 20000000000) continue;
  *timed_out = !*flag;
}

static void timeout_is_long_enough() {
  with_timeout<<<1, 1>>>(pinned, device);
  usleep(20000);
  pinned[0] = 1;
  SHOW(fetch(device) == 0);
}

static void callback_waits() {
  static std::atomic<bool> go;
  cudaLaunchHostFunc(
      a,
      [](void *) {
        while (!go) std::this_thread::yield();
      },
      nullptr);
  put<<<1, 1, 0, a>>>(device, 42);
  bool is_held = cudaStreamQuery(a) == cudaErrorNotReady;
  go = true;
  SHOW(is_held && fetch(device) == 42);
}

static void callback_wakes_host() {
  static std::mutex lock;
  static std::condition_variable woken;
  static bool is_done;
  put<<<1, 1, 0, a>>>((int *)pinned, 42);
  cudaLaunchHostFunc(
      a,
      [](void *) {
        std::lock_guard<std::mutex> held(lock);
        pinned[1] = pinned[0] + 1, is_done = true;
        woken.notify_one();
      },
      nullptr);
  std::unique_lock<std::mutex> held(lock);
  woken.wait(held, [] { return is_done; });
  SHOW(pinned[0] == 42 && pinned[1] == 43);
}

static void gate_hides_launch_cost() {
  cudaEvent_t before, start, stop;
  float waited, ms;
  cudaEventCreate(&before), cudaEventCreate(&start), cudaEventCreate(&stop);
  cudaEventRecord(before, a);
  gate<<<1, 1, 0, a>>>(pinned);
  cudaEventRecord(start, a);
  for (int i = 0; i < 10; i++) add<<<1, 1, 0, a>>>(device, 1);
  cudaEventRecord(stop, a);
  usleep(30000);
  pinned[0] = 1;
  cudaEventSynchronize(stop);
  cudaEventElapsedTime(&waited, before, start), cudaEventElapsedTime(&ms, start, stop);
  SHOW(waited > 29 && ms > 0.005 && ms < 0.1);
}

int main() {
  int *managed;
  cudaStreamCreate(&a), cudaStreamCreate(&b);
  cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
  cudaMallocHost(&pinned, 2 * sizeof(int)), cudaMallocManaged(&managed, 2 * sizeof(int));
  cudaMalloc(&device, 4 * sizeof(int));
  host_flag(pinned), host_flag(managed);
  void (*const cases[])() = {slow_thread_releases,
                             later_work_queues,
                             default_stream_follows,
                             graph_queues,
                             persistent_kernel,
                             [] { kernels_take_turns(0); },
                             [] { kernels_take_turns(1); },
                             flag_by_copy,
                             kernel_stores_as_it_waits,
                             cooperative_kernel,
                             timeout_is_long_enough,
                             callback_waits,
                             callback_wakes_host,
                             gate_hides_launch_cost};
  for (auto run : cases) {
    pinned[0] = pinned[1] = 0;
    cudaMemset(device, 0, 4 * sizeof(int));
    cudaDeviceSynchronize();
    run();
    cudaDeviceSynchronize();
  }
  cudaFree(device), cudaFree(managed), cudaFreeHost((void *)pinned);
}
