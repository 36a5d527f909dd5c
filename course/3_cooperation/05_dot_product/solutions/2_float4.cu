// Each turn of the loop loads a float4 from each array.
//
// A thread waits hundreds of cycles for each turn's loads, so the bytes that a turn asks for set
// the speed.
// A float4 must lie at a multiple of 16 bytes, as the start of every allocation does.
#include "checked.h"
#include "stopwatch.h"
#include <cuda_runtime.h>

#define THREADS 256
#define MOST_BLOCKS 1024

__global__ void dot_kernel(const float *a, const float *b, int n, float *result) {
  __shared__ float part[THREADS];
  int t = threadIdx.x;
  float sum = 0;
  for (int i = blockIdx.x * THREADS + t; i < n / 4; i += gridDim.x * THREADS) {
    float4 x = ((const float4 *)a)[i], y = ((const float4 *)b)[i];
    sum += x.x * y.x + x.y * y.y + x.z * y.z + x.w * y.w;
  }
  if (blockIdx.x == 0 && t < n % 4) sum += a[n - 1 - t] * b[n - 1 - t]; // up to three are left over
  part[t] = sum;

  for (int half = THREADS / 2; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) part[t] += part[t + half];
  }
  if (t == 0) atomicAdd(result, part[0]);
}

void dot(const float *a, const float *b, int n, float *result) {
  int blocks = (n - 1) / (4 * THREADS) + 1;
  if (blocks > MOST_BLOCKS) blocks = MOST_BLOCKS;
  CHECK(cudaMemset(result, 0, sizeof(float)));
  dot_kernel<<<blocks, THREADS>>>(a, b, n, result);
  CHECK(cudaGetLastError());
}

float timed_dot(const float *a, const float *b, int n, Times *times) {
  size_t bytes = n * sizeof(float);
  float *d_a, *d_b, *d_result, result;
  CHECK(cudaMalloc(&d_a, bytes));
  CHECK(cudaMalloc(&d_b, bytes));
  CHECK(cudaMalloc(&d_result, sizeof(float)));

  double start = now_ms();
  CHECK(cudaMemcpy(d_a, a, bytes, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(d_b, b, bytes, cudaMemcpyHostToDevice));
  CHECK(cudaDeviceSynchronize()); // the end of a copy to the device may still be on its way
  double kernel_start = now_ms();
  dot(d_a, d_b, n, d_result);
  CHECK(cudaDeviceSynchronize()); // without this, we would time the queueing of the launch
  times->kernel_ms = now_ms() - kernel_start;
  CHECK(cudaMemcpy(&result, d_result, sizeof(float), cudaMemcpyDeviceToHost));
  times->total_ms = now_ms() - start; // a copy to the host waits by itself

  CHECK(cudaFree(d_a));
  CHECK(cudaFree(d_b));
  CHECK(cudaFree(d_result));
  return result;
}
