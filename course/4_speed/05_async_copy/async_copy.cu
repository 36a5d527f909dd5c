// async_copy: measure the bus, then hide a kernel and one direction of it behind the other.
//
// Without warplab: nvcc -I../../harness async_copy.cu check.cpp -o async_copy
#include "checked.h"
#include <cuda_runtime.h>
#include <string.h>

// Times one copy, and returns its rate in GB/s.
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
  char *host = (char *)malloc(bytes), *device; // TODO 2: pinned memory in place of this
  memset(host, 1, bytes);
  CHECK(cudaMalloc(&device, bytes));
  *to_device = copy_rate(device, host, bytes, cudaMemcpyHostToDevice);
  *to_host = 0; // TODO 1: the way back
  CHECK(cudaFree(device));
  free(host); // TODO 2: pinned memory goes back by a call of its own
}

__global__ void transform(float *data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 2 * data[i] + 1;
}

// in and out are pinned host arrays of n floats, and `device` is room for n floats on the device.
void process(const float *in, float *out, float *device, int n, int chunks) {
  // TODO 3: do this chunk by chunk, in several streams.
  CHECK(cudaMemcpy(device, in, n * sizeof(float), cudaMemcpyHostToDevice));
  transform<<<(n + 255) / 256, 256>>>(device, n);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(out, device, n * sizeof(float), cudaMemcpyDeviceToHost));
}
