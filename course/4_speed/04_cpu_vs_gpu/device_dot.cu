// A tree in each block, and one atomic for each block. Ready-made.
#include "device_dot.h"
#include <cuda_runtime.h>

enum { THREADS = 256, MOST_BLOCKS = 1024 };

static __global__ void dot_kernel(const float *a, const float *b, int n, float *result) {
  __shared__ float part[THREADS];
  int t = threadIdx.x;
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + t; i < n; i += gridDim.x * blockDim.x) sum += a[i] * b[i];
  part[t] = sum;

  for (int half = THREADS / 2; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) part[t] += part[t + half];
  }
  if (t == 0) atomicAdd(result, part[0]);
}

// A failure here is still there for the caller's cudaGetLastError().
void device_dot(const float *a, const float *b, int n, float *result) {
  int blocks = (n + THREADS - 1) / THREADS;
  if (blocks > MOST_BLOCKS) blocks = MOST_BLOCKS;
  (void)cudaMemset(result, 0, sizeof(float));
  dot_kernel<<<blocks, THREADS>>>(a, b, n, result);
}
