// Mistakes in waiting. The argument names the case.
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

static std::map<std::string, void (*)()> cases;
#define CASE(name)                                                                                 \
  static void name();                                                                              \
  static const bool name##_is_listed = (cases[#name] = name);                                      \
  static void name()

static cudaStream_t a, apart;
static int *pinned, *device;
using Clock = std::chrono::steady_clock;

__global__ void put(int *to, int value) { to[threadIdx.x] = value; }
__global__ void slow(int *to) {
  float v = 1;
  for (int k = 0; k < 100000; k++) v = v * 0.9999f + 1;
  to[threadIdx.x] = (int)v;
}

__global__ void gate(volatile int *flag) {
  while (!*flag) continue; // BUG: deadlock
}
CASE(host_waits_first) {
  gate<<<2, 32>>>(pinned);
  cudaDeviceSynchronize();
  *pinned = 1;
}

__global__ void consume(volatile int *flag) {
  while (!*flag) __nanosleep(20000); // BUG: deadlock
}
CASE(producer_in_the_same_stream) {
  std::thread([] {
    consume<<<1, 1, 0, a>>>(device);
    put<<<1, 1, 0, a>>>(device, 1);
    cudaStreamSynchronize(a);
  }).join();
}

static std::mutex lock;
static void take_lock(void *) { std::lock_guard<std::mutex> held(lock); }
CASE(callback_needs_the_waiters_lock) {
  lock.lock();
  cudaLaunchHostFunc(a, take_lock, nullptr); // BUG: deadlock
  cudaStreamSynchronize(a);
}

__global__ void overrun(volatile int *flag, int *to) {
  while (!*flag) continue;
  to[32] = 1; // BUG: out-of-bounds
}
CASE(checks_go_on_after_a_wait) {
  overrun<<<1, 1, 0, a>>>(pinned, device);
  put<<<1, 1, 0, apart>>>(pinned + 1, 1);
  *pinned = 1;
}

__global__ void collide(volatile int *flag, int *to) {
  if (blockIdx.x == 1)
    while (!*flag) continue;
  *to = blockIdx.x; // BUG: race
}
CASE(race_across_a_wait) {
  collide<<<2, 1, 0, a>>>(pinned, device);
  put<<<1, 4, 0, apart>>>(device + 1, 1);
  *pinned = 1;
}

CASE(failed_query_is_no_wait) {
  slow<<<1, 1, 0, a>>>(pinned);
  cudaStreamQuery(a);
  printf("%d\n", *pinned); // BUG: stream-race
}

CASE(callback_is_no_wait) {
  put<<<1, 1, 0, a>>>(pinned, 1);
  cudaLaunchHostFunc(a, take_lock, nullptr);
  printf("%d\n", *pinned); // BUG: stream-race
}

CASE(callback_orders_no_other_stream) {
  put<<<1, 1, 0, a>>>(device, 1);
  cudaLaunchHostFunc(a, take_lock, nullptr);
  put<<<1, 1, 0, apart>>>(device, 2); // BUG: stream-race
}

static void look(void *) {
  printf("%d\n", *pinned); // BUG: stream-race
}
CASE(callback_in_another_stream) {
  put<<<1, 1, 0, apart>>>(pinned, 1);
  cudaLaunchHostFunc(a, look, nullptr);
  cudaStreamSynchronize(a);
}

CASE(another_threads_wait) {
  std::atomic<bool> is_done{false};
  std::thread waiter([&] {
    while (!is_done) cudaStreamSynchronize(a);
  });
  // Each round is caught only if this thread is not held up in between.
  for (int round = 0; round < 20; round++) {
    put<<<1, 1, 0, a>>>(pinned, round);
    printf("%d\n", *pinned); // BUG: stream-race
  }
  is_done = true;
  waiter.join();
}

CASE(upload_has_probably_arrived) {
  int values[32] = {};
  cudaMemcpy(device, values, sizeof values, cudaMemcpyHostToDevice);
  put<<<1, 1, 0, apart>>>(pinned, 1);
  put<<<1, 32, 0, apart>>>(device, 1); // WARN: stream-race
}

CASE(upload_is_still_on_its_way) {
  int values[32] = {};
  cudaMemcpy(device, values, sizeof values, cudaMemcpyHostToDevice);
  put<<<1, 32, 0, apart>>>(device, 1); // BUG: stream-race
}

CASE(race_in_a_wide_graph) {
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cudaGraphCreate(&graph, 0);
  for (int i = 0; i < 200; i++) {
    cudaGraphNode_t node;
    // Nodes 70 and 134 fill the same byte.
    cudaMemsetParams fill = {(char *)pinned + (i == 134 ? 70 : i), 0, (unsigned)i, 1, 1, 1};
    cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill); // BUG: stream-race
  }
  cudaGraphInstantiate(&exec, graph, 0);
  cudaGraphLaunch(exec, a);
}

CASE(timer_before_the_wait) {
  auto start = Clock::now();
  slow<<<1, 32>>>(device);
  auto stop = Clock::now(); // WARN: missing-sync
  cudaDeviceSynchronize();
  printf("%ld\n", (long)(stop - start).count());
}

CASE(launch_timed_on_purpose) {
  auto start = Clock::now();
  slow<<<1, 32>>>(device);
  auto queued = Clock::now();
  cudaDeviceSynchronize();
  printf("%ld %ld\n", (long)(queued - start).count(), (long)(Clock::now() - start).count());
}

CASE(launch_and_download_timed_on_purpose) {
  int pageable;
  auto start = Clock::now();
  slow<<<1, 32>>>(device);
  auto queued = Clock::now();
  cudaMemcpyAsync(&pageable, device, sizeof pageable, cudaMemcpyDeviceToHost);
  cudaDeviceSynchronize();
  printf("%ld %ld\n", (long)(queued - start).count(), (long)(Clock::now() - start).count());
}

CASE(exchange_timed_beside_a_kernel) {
  Clock::duration total{};
  for (int step = 0; step < 2; step++) {
    slow<<<1, 32>>>(device);
    cudaDeviceSynchronize();
    slow<<<1, 32>>>(device);
    auto start = Clock::now();
    cudaDeviceSynchronize();
    cudaMemcpy(pinned, device, 4, cudaMemcpyDeviceToHost);
    total += Clock::now() - start;
  }
  printf("%ld\n", (long)total.count());
}

CASE(launches_for_a_set_time) {
  for (auto start = Clock::now(); Clock::now() - start < std::chrono::microseconds(200);)
    put<<<1, 32>>>(device, 1);
}

CASE(host_timed_beside_the_kernel) {
  Clock::now();
  slow<<<1, 32>>>(device);
  auto start = Clock::now();
  usleep(1000);
  printf("%ld\n", (long)(Clock::now() - start).count());
}

int main(int, char **argv) {
  cudaStreamCreate(&a), cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
  cudaMallocHost(&pinned, 256), cudaMalloc(&device, 32 * sizeof(int));
  *pinned = 0;
  cudaMemset(device, 0, 32 * sizeof(int));
  cudaDeviceSynchronize();
  cases.at(argv[1])();
  cudaFree(device), cudaFreeHost(pinned);
}
