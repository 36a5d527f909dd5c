// WRONG: atomics for
#include "checked.h"
#include <cuda_runtime.h>

#define THREADS 256
#define MOST_BLOCKS 1024

__global__ void sum_all(const float *in, int n, float *result) {
  int t = threadIdx.x;
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + t; i < n; i += gridDim.x * blockDim.x) sum += in[i];
  atomicAdd(result, sum);
}

void reduce(const float *in, int n, float *result) {
  int blocks = (n + THREADS - 1) / THREADS;
  if (blocks > MOST_BLOCKS) blocks = MOST_BLOCKS;
  CHECK(cudaMemset(result, 0, sizeof(float)));
  sum_all<<<blocks, THREADS>>>(in, n, result);
  CHECK(cudaGetLastError());
}
