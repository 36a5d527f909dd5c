// Many short blocks, each with one tile of the arrays, in place of a few that stride through them.
//
// With equal shares, the kernel lasts as long as its slowest multiprocessor. Short blocks go to
// whichever has room, so all finish together. A whole tile needs no guard, which lets a thread
// issue all its loads before it waits for the first.
#include "checked.h"
#include "stopwatch.h"
#include <cuda_runtime.h>

#define THREADS 512
#define LOADS 2 // float4s from an array, for each thread
#define TILE (4 * LOADS * THREADS)

__global__ void dot_kernel(const float *a, const float *b, int n, float *result) {
  __shared__ float part[THREADS];
  int t = threadIdx.x;
  float sum = 0;
  int start = blockIdx.x * TILE, left = n - start;
  if (left >= TILE) {
#pragma unroll
    for (int k = 0; k < LOADS; k++) {
      float4 x = ((const float4 *)&a[start])[k * THREADS + t];
      float4 y = ((const float4 *)&b[start])[k * THREADS + t];
      sum += x.x * y.x + x.y * y.y + x.z * y.z + x.w * y.w;
    }
  } else {
    for (int i = t; i < left; i += THREADS) sum += a[start + i] * b[start + i];
  }
  part[t] = sum;

  for (int half = THREADS / 2; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) part[t] += part[t + half];
  }
  if (t == 0) atomicAdd(result, part[0]);
}

void dot(const float *a, const float *b, int n, float *result) {
  int blocks = (n - 1) / TILE + 1;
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
