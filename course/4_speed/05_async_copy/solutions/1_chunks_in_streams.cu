// Pinned memory, and chunks dealt out to streams, so that both directions of the bus work at once.
//
// A chunk's three steps share a stream, which keeps them in order. Chunks share no bytes, so they
// need no order among themselves. At best the time falls to that of the slowest of the three steps.
// Each chunk adds the fixed cost of three calls, so very small chunks lose again.
#include "checked.h"
#include <cuda_runtime.h>
#include <string.h>

#define STREAMS 3 // one for each step that can be under way

static double copy_rate(void *to, const void *from, size_t bytes, cudaMemcpyKind kind) {
  cudaEvent_t start, stop;
  float ms;
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&stop));
  CHECK(cudaEventRecord(start));
  CHECK(cudaMemcpyAsync(to, from, bytes, kind));
  CHECK(cudaEventRecord(stop));
  CHECK(cudaEventSynchronize(stop));
  CHECK(cudaEventElapsedTime(&ms, start, stop));
  CHECK(cudaEventDestroy(start));
  CHECK(cudaEventDestroy(stop));
  return (double)bytes / ms / 1e6;
}

void measure_bus(size_t bytes, double *to_device, double *to_host) {
  char *host, *device;
  CHECK(cudaMallocHost(&host, bytes));
  memset(host, 1, bytes);
  CHECK(cudaMalloc(&device, bytes));
  *to_device = copy_rate(device, host, bytes, cudaMemcpyHostToDevice);
  *to_host = copy_rate(host, device, bytes, cudaMemcpyDeviceToHost);
  CHECK(cudaFree(device));
  CHECK(cudaFreeHost(host));
}

__global__ void transform(float *data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 2 * data[i] + 1;
}

void process(const float *in, float *out, float *device, int n, int chunks) {
  cudaStream_t streams[STREAMS];
  for (int s = 0; s < STREAMS; s++) CHECK(cudaStreamCreate(&streams[s]));

  int size = (n + chunks - 1) / chunks;
  for (int k = 0; k * size < n; k++) {
    int first = k * size;
    int count = n - first < size ? n - first : size;
    size_t bytes = count * sizeof(float);
    cudaStream_t stream = streams[k % STREAMS];
    CHECK(cudaMemcpyAsync(device + first, in + first, bytes, cudaMemcpyHostToDevice, stream));
    transform<<<(count + 255) / 256, 256, 0, stream>>>(device + first, count);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpyAsync(out + first, device + first, bytes, cudaMemcpyDeviceToHost, stream));
  }

  // Only now, with everything queued, does the host wait.
  for (int s = 0; s < STREAMS; s++) CHECK(cudaStreamSynchronize(streams[s]));
  for (int s = 0; s < STREAMS; s++) CHECK(cudaStreamDestroy(streams[s]));
}
