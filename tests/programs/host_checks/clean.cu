// Right programs that look like those of bugs.cu. None may get a finding, not even a warning.
#include <cassert>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <thread>
#include <unistd.h>
#include <vector>

#include "cases.h"

__managed__ int total = 5, bystander = 7;
__device__ int early;

__global__ void count_up(int *out, int stride = 1) {
  int i = int(blockIdx.x * blockDim.x + threadIdx.x);
  out[i * stride] = i;
}
__global__ void add_to(int *counter) { atomicAdd(counter, 1); }
__global__ void add_with_host(int *counter) { atomicAdd_system(counter, 1); }
__global__ void raise_flag(int *flag) { *flag = 1; }
__global__ void publish(int *data, volatile int *ready) {
  *data = 42;
  __threadfence_system();
  *ready = 1;
}
struct Padded {
  char tag;
  double value;
};
__global__ void fill_padded(Padded *out) {
  out[threadIdx.x].tag = 1;
  out[threadIdx.x].value = 2;
}
__global__ void fill_rows(char *out, size_t pitch) { out[blockIdx.x * pitch + threadIdx.x] = 1; }
__global__ void set_early() { early = total; }

// Constructors may use the GPU before main begins.
static const cudaError_t launched_early = (set_early<<<1, 1>>>(), cudaDeviceSynchronize());

static int *managed(size_t bytes = BYTES) {
  int *data = nullptr;
  cudaMallocManaged(&data, bytes);
  return data;
}

CASE(launch_before_main) {
  int value = 0;
  cudaMemcpyFromSymbol(&value, early, sizeof value);
  assert(launched_early == cudaSuccess && value == 5);
}

CASE(every_way_to_wait) {
  int *data = managed(), *device = zeroed_on_device(), copied = 0;
  cudaStream_t stream = new_stream(0);
  cudaEvent_t event;
  cudaEventCreate(&event);
  for (int way = 0; way < 9; way++) {
    data[5] = 0;
    count_up<<<1, 32, 0, stream>>>(data);
    cudaEventRecord(event, stream);
    if (way == 0) cudaDeviceSynchronize();
    if (way == 1) cudaStreamSynchronize(stream);
    if (way == 2) cudaStreamSynchronize(nullptr);
    if (way == 3) cudaEventSynchronize(event);
    while (way == 4 && cudaEventQuery(event) == cudaErrorNotReady) continue;
    while (way == 5 && cudaStreamQuery(stream) == cudaErrorNotReady) continue;
    if (way == 6) cudaMemcpy(&copied, device, sizeof copied, cudaMemcpyDeviceToHost);
    if (way == 7) cudaMemcpyAsync(&copied, device, sizeof copied, cudaMemcpyDeviceToHost, stream);
    if (way == 8) cudaFree(device);
    assert(data[5] == 5);
  }
}

CASE(managed_variables_share_a_page) {
  assert(total == 5);
  add_to<<<1, 32>>>(&total);
  bystander++;
  cudaDeviceSynchronize();
  assert(total == 37 && bystander == 8);
  cudaDeviceReset();
  assert(total == 5);
}

CASE(host_takes_the_odd_elements) {
  int *data = managed();
  count_up<<<N / 512, 256>>>(data, 2);
  for (int i = 1; i < N; i += 2) data[i] = -i;
  cudaDeviceSynchronize();
  assert(data[10] == 5 && data[11] == -11);
}

CASE(host_fills_the_next_chunk) {
  enum { CHUNK = 1001, CHUNKS = 2000 };
  int *pinned = nullptr, *device = nullptr, last = 0;
  cudaMallocHost(&pinned, sizeof(int) * CHUNK * CHUNKS);
  cudaMalloc(&device, sizeof(int) * CHUNK * CHUNKS);
  cudaStream_t streams[] = {new_stream(), new_stream()};
  for (int first = 0; first < CHUNK * CHUNKS; first += CHUNK) {
    for (int i = first; i < first + CHUNK; i++) pinned[i] = i;
    cudaMemcpyAsync(device + first, pinned + first, sizeof(int) * CHUNK, cudaMemcpyHostToDevice,
                    streams[first % 2]);
  }
  cudaDeviceSynchronize();
  cudaMemcpy(&last, device + CHUNK * CHUNKS - 1, sizeof last, cudaMemcpyDeviceToHost);
  assert(last == CHUNK * CHUNKS - 1);
}

// The halves share a page, and the kernel writes the first while files take and fill the second.
static void use_files_beside_a_kernel(int *data) {
  int *rest = data + N + 32;
  for (int i = 0; i < N; i++) rest[i] = i;
  FILE *file = tmpfile();
  count_up<<<N / 32 + 1, 32>>>(data);
  size_t moved = fwrite(rest, 1, BYTES, file);
  rewind(file);
  moved += fread(rest + 1, 1, BYTES, file);
  moved += pwrite(fileno(file), rest, BYTES, 0);
  moved += pread(fileno(file), rest + 1, BYTES, 0);
  assert(moved == 4 * size_t(BYTES) && rest[9] == 7);
  bool wrote = std::ofstream("/dev/null").write((char *)rest, BYTES).flush().good();
  bool got = std::ifstream("/dev/zero").read((char *)rest, BYTES).good();
  assert(wrote && got && rest[9] == 0);
  cudaDeviceSynchronize();
  assert(data[N + 31] == N + 31);
}

CASE(files_and_managed_memory) { use_files_beside_a_kernel(managed(3 * BYTES)); }

CASE(files_and_registered_memory) {
  std::vector<int> values(3 * N);
  cudaHostRegister(values.data(), 3 * BYTES, 0);
  use_files_beside_a_kernel(values.data());
  cudaHostUnregister(values.data());
}

CASE(pageable_source_is_free_at_once) {
  std::vector<int> values(N, 3);
  int *device = zeroed_on_device();
  cudaMemcpyAsync(device, values.data(), BYTES, cudaMemcpyHostToDevice, new_stream());
  values[0] = 4;
}

CASE(callback_reads_the_result) {
  cudaStream_t stream = new_stream();
  int *data = managed();
  count_up<<<1, 32, 0, stream>>>(data);
  cudaLaunchHostFunc(
      stream, [](void *result) { assert(((int *)result)[3] == 3); }, data);
}

CASE(host_polls_a_flag) {
  int *data = managed();
  publish<<<1, 1>>>(data, data + 1);
  while (!*(volatile int *)(data + 1)) continue;
  assert(*data == 42);
}

CASE(host_and_kernel_share_an_atomic) {
  int *counter = managed();
  *counter = 0;
  add_with_host<<<1, 32>>>(counter);
  __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED);
  cudaDeviceSynchronize();
  assert(*counter == 33);
}

CASE(streams_interleave_their_elements) {
  int *data = zeroed_on_device();
  count_up<<<N / 512, 256, 0, new_stream()>>>(data, 2);
  count_up<<<N / 512, 256, 0, new_stream()>>>(data + 1, 2);
}

CASE(streams_interleave_their_columns) {
  char *data = (char *)zeroed_on_device();
  cudaMemset2DAsync(data, 100, 1, 33, 50, new_stream());
  cudaMemset2DAsync(data + 33, 100, 2, 67, 50, new_stream());
}

CASE(streams_share_atomics_and_a_flag) {
  int *data = zeroed_on_device();
  for (int i = 0; i < 3; i++) {
    add_to<<<2, 32, 0, new_stream()>>>(data);
    raise_flag<<<1, 1, 0, new_stream()>>>(data + 1);
  }
}

CASE(threads_with_their_own_streams) {
  int *data = managed();
  std::vector<std::thread> threads(4);
  for (int t = 0; t < 4; t++)
    threads[t] = std::thread([part = data + 32 * t] {
      for (int round = 0; round < 200; round++) {
        part[31] = 0;
        count_up<<<1, 32, 0, cudaStreamPerThread>>>(part);
        cudaStreamSynchronize(cudaStreamPerThread);
        assert(part[31] == 31);
      }
    });
  for (std::thread &thread : threads) thread.join();
}

CASE(program_has_its_own_fault_handler) {
  int *data = managed();
  signal(SIGSEGV, [](int) { _exit(3); });
  count_up<<<1, 32>>>(data);
  data[32] = 1;
}

CASE(padding_is_not_output) {
  for (int count : {1, 2, 100}) {
    Padded *device = nullptr, host[100];
    cudaMalloc(&device, count * sizeof(Padded));
    fill_padded<<<1, count>>>(device);
    cudaMemcpy(host, device, count * sizeof(Padded), cudaMemcpyDeviceToHost);
  }
  char *rows = nullptr;
  size_t pitch = 0;
  cudaMallocPitch(&rows, &pitch, 100, 3);
  fill_rows<<<3, 100>>>(rows, pitch);
  std::vector<char> host(3 * pitch);
  cudaMemcpy(host.data(), rows, host.size(), cudaMemcpyDeviceToHost);
}

CASE(graph_forks_allocates_and_changes_stream) {
  int *host, *scratch;
  cudaMallocHost(&host, BYTES);
  cudaStream_t side = new_stream(), stream = begin_capture();
  cudaMallocAsync(&scratch, BYTES, stream);
  make_wait(side, stream);
  count_up<<<N / 512, 256, 0, side>>>(scratch);
  count_up<<<N / 512, 256, 0, stream>>>(scratch + N / 2);
  make_wait(stream, side);
  cudaMemcpyAsync(host, scratch, BYTES, cudaMemcpyDeviceToHost, stream);
  cudaFreeAsync(scratch, stream);
  cudaGraphExec_t exec = end_capture(stream);
  // Launches of one graph follow each other, whatever their streams.
  for (cudaStream_t each : {stream, cudaStreamLegacy, side}) cudaGraphLaunch(exec, each);
  cudaStreamSynchronize(side);
  assert(host[N - 1] == N / 2 - 1);
  size_t held = 0, trimmed = 1;
  cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrUsedMemCurrent, &held);
  cudaDeviceGraphMemTrim(0);
  cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrUsedMemCurrent, &trimmed);
  assert(held >= BYTES && trimmed == 0);
  cudaFreeHost(host);
}

int main(int, char **argv) {
  int status = run_case(argv[1]);
  cudaDeviceReset(); // waits, and frees everything
  return status;
}
