// dot_product: the sum of a[i] * b[i], and how long it takes with and without the copies.
//
// Without warplab: nvcc -I../../harness dot_product.cu check.cpp -o dot_product
#include "checked.h"
#include "stopwatch.h" // now_ms() and struct Times
#include <cuda_runtime.h>

#define THREADS 256
#define MOST_BLOCKS 1024

__global__ void dot_kernel(const float *a, const float *b, int n, float *result) {
  // TODO 1: sum this thread's products, then the block's, and add the block's sum to *result.
}

// Device pointers: a and b have n floats, and result has one.
void dot(const float *a, const float *b, int n, float *result) {
  int blocks = (n + THREADS - 1) / THREADS;
  if (blocks > MOST_BLOCKS) blocks = MOST_BLOCKS;
  CHECK(cudaMemset(result, 0, sizeof(float)));
  dot_kernel<<<blocks, THREADS>>>(a, b, n, result);
  CHECK(cudaGetLastError());
}

// Host pointers. Returns the dot product, and fills in *times.
float timed_dot(const float *a, const float *b, int n, Times *times) {
  size_t bytes = n * sizeof(float);
  float *d_a, *d_b, *d_result, result;
  CHECK(cudaMalloc(&d_a, bytes));
  CHECK(cudaMalloc(&d_b, bytes));
  CHECK(cudaMalloc(&d_result, sizeof(float)));

  CHECK(cudaMemcpy(d_a, a, bytes, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(d_b, b, bytes, cudaMemcpyHostToDevice));
  double kernel_start = now_ms();
  dot(d_a, d_b, n, d_result);
  times->kernel_ms = now_ms() - kernel_start; // TODO 2: has the kernel finished by now?
  CHECK(cudaMemcpy(&result, d_result, sizeof(float), cudaMemcpyDeviceToHost));
  times->total_ms = 0; // TODO 3: from before the first copy until now

  CHECK(cudaFree(d_a));
  CHECK(cudaFree(d_b));
  CHECK(cudaFree(d_result));
  return result;
}
