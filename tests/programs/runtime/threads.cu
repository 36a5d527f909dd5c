// Keeps several workers and several host threads busy, for scripts/test-threads. Only `collide`
// races on device memory, so whatever else ThreadSanitizer reports lies in libwarplab.
#include <cassert>
#include <cooperative_groups.h>
#include <cstdio>
#include <cstring>
#include <thread>
#include <vector>

constexpr int BLOCKS = 96, THREADS = 128, COUNT = BLOCKS * THREADS;

static void ok(cudaError_t error) { assert(error == cudaSuccess); }

static int *zeros(int count) {
  int *data = nullptr;
  ok(cudaMalloc(&data, count * sizeof(int)));
  ok(cudaMemset(data, 0, count * sizeof(int)));
  return data;
}

static int take(int *data) {
  int first = 0;
  ok(cudaMemcpy(&first, data, sizeof first, cudaMemcpyDeviceToHost));
  ok(cudaFree(data));
  return first;
}

__device__ int global_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

// Neighbouring bytes belong to different blocks.
__global__ void fill(unsigned char *bytes) { bytes[threadIdx.x * gridDim.x + blockIdx.x] = 1; }

__global__ void reduce(const unsigned char *bytes, int *total) {
  __shared__ int tile[THREADS];
  tile[threadIdx.x] = bytes[global_index()];
  for (unsigned stride = THREADS / 2; stride; stride /= 2) {
    __syncthreads();
    if (threadIdx.x < stride) tile[threadIdx.x] += tile[threadIdx.x + stride];
  }
  if (threadIdx.x == 0) atomicAdd(total, tile[0]);
}

__global__ void count_under_lock(int *count, int *lock) {
  if (threadIdx.x % 32) return;
  while (atomicCAS(lock, 0, 1)) continue;
  __threadfence();
  ++*count;
  __threadfence();
  atomicExch(lock, 0);
}

// Enough pieces that the heap hands out freed ones again.
__global__ void allocate_and_print(int *total) {
  if (threadIdx.x % 4) return;
  int *own = static_cast<int *>(malloc(sizeof(int)));
  *own = 0;
  atomicAdd(own, 2);
  atomicAdd(total, atomicAdd(own, 0));
  free(own);
  if (threadIdx.x == 0) printf("block %d\n", blockIdx.x);
}

__global__ void pass_round(int *values, int rounds) {
  cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  for (int round = 0; round < rounds; round++) {
    int next = values[(global_index() + THREADS) % COUNT];
    grid.sync();
    values[global_index()] = next + 1;
    grid.sync();
  }
}

static void workers() {
  unsigned char *bytes = nullptr;
  ok(cudaMalloc(&bytes, COUNT));
  int *total = zeros(1);
  fill<<<BLOCKS, THREADS>>>(bytes);
  reduce<<<BLOCKS, THREADS>>>(bytes, total);
  assert(take(total) == COUNT);
  ok(cudaFree(bytes));

  total = zeros(2);
  count_under_lock<<<BLOCKS, THREADS>>>(total, total + 1);
  assert(take(total) == COUNT / 32);

  total = zeros(1);
  allocate_and_print<<<BLOCKS, THREADS>>>(total);
  assert(take(total) == COUNT / 2);

  int *values = zeros(COUNT), rounds = 3;
  void *arguments[] = {&values, &rounds};
  ok(cudaLaunchCooperativeKernel(reinterpret_cast<void *>(pass_round), BLOCKS, THREADS, arguments));
  assert(take(values) == rounds);
}

__global__ void add_one(int *values) { values[global_index()]++; }

static void use_the_runtime() {
  constexpr int FEW = 8;
  constexpr size_t BYTES = sizeof(int) * FEW * THREADS;
  cudaStream_t stream;
  cudaEvent_t done;
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  int *device = nullptr, *pinned = nullptr, *managed = nullptr, calls = 0;
  ok(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  ok(cudaEventCreate(&done));
  ok(cudaMallocAsync(&device, BYTES, stream));
  ok(cudaMallocHost(&pinned, BYTES));
  ok(cudaMallocManaged(&managed, BYTES));
  ok(cudaMemsetAsync(device, 0, BYTES, stream));
  ok(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  add_one<<<FEW, THREADS, 0, stream>>>(device);
  ok(cudaStreamEndCapture(stream, &graph));
  ok(cudaGraphInstantiateWithFlags(&ready, graph, 0));
  for (int round = 1; round <= 4; round++) {
    memset(managed, 0, BYTES);
    add_one<<<FEW, THREADS, 0, stream>>>(managed);
    ok(cudaGraphLaunch(ready, stream));
    ok(cudaMemcpyAsync(pinned, device, BYTES, cudaMemcpyDeviceToHost, stream));
    ok(cudaLaunchHostFunc(
        stream, [](void *count) { ++*static_cast<int *>(count); }, &calls));
    ok(cudaEventRecord(done, stream));
    ok(cudaEventSynchronize(done));
    assert(pinned[0] == round && managed[0] == 1 && calls == round);
  }
  ok(cudaGraphExecDestroy(ready));
  ok(cudaGraphDestroy(graph));
  ok(cudaFreeAsync(device, stream));
  ok(cudaStreamSynchronize(stream));
  ok(cudaFreeHost(pinned));
  ok(cudaFree(managed));
  ok(cudaEventDestroy(done));
  ok(cudaStreamDestroy(stream));
}

static void host_threads() {
  std::vector<std::thread> threads(8);
  for (std::thread &thread : threads) thread = std::thread(use_the_runtime);
  for (std::thread &thread : threads) thread.join();
}

// Every block gives each checker something to record. Adding zero races, but stores nothing.
__global__ void misbehave(int *out, const int *unwritten, int *contested) {
  __shared__ int tile[THREADS];
  tile[threadIdx.x] = contested[threadIdx.x];
  int neighbour = tile[(threadIdx.x + 33) % THREADS];
  atomicAdd(&contested[(threadIdx.x + 1) % THREADS], neighbour & blockIdx.y);
  out[global_index()] = unwritten[global_index()];
  if (unwritten[COUNT - 1 - global_index()] == 7) printf("%zu\n", sizeof tile);
  if (threadIdx.x < 40) __syncthreads();
}

__global__ void overrun(int *values) {
  for (int i = 0; i < 50; i++) atomicAdd(values, 1);
  assert(blockIdx.x < BLOCKS - 8 || values[COUNT + threadIdx.x] == 1);
}

static void findings() {
  int *unwritten = nullptr, *out = nullptr;
  ok(cudaMalloc(&unwritten, COUNT * sizeof(int)));
  ok(cudaMalloc(&out, COUNT * sizeof(int)));
  misbehave<<<BLOCKS, THREADS>>>(out, unwritten, zeros(THREADS));
  overrun<<<BLOCKS, THREADS>>>(zeros(COUNT));
  assert(cudaDeviceSynchronize() != cudaSuccess);
  ok(cudaDeviceReset());
}

__global__ void collide(int *value) {
  for (int i = 0; i < 200; i++) ++*static_cast<volatile int *>(value);
}

// "long" repeats the work, with mistakes too. "race" shows that ThreadSanitizer can see one.
int main(int argc, char **argv) {
  const char *mode = argc > 1 ? argv[1] : "";
  bool is_long = !strcmp(mode, "long");
  if (!strcmp(mode, "race")) {
    // On a busy host, a launch can end before a second worker gets a core.
    for (int round = 0; round < 20; round++) collide<<<8 * BLOCKS, THREADS>>>(zeros(1));
    return cudaDeviceSynchronize();
  }
  for (int round = 0; round < (is_long ? 6 : 1); round++) {
    workers();
    host_threads();
    if (is_long) findings();
  }
  puts("done");
}
