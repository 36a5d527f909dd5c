// WRONG: error[warp-mask]
#include "checked.h"
#include <cuda_runtime.h>

#define THREADS 256
#define MOST_BLOCKS 1024

__device__ float warp_sum(float value) {
  for (int offset = warpSize / 2; offset > 0; offset /= 2)
    value += __shfl_down_sync(0xffffffff, value, offset);
  return value;
}

__global__ void sum_all(const float *in, int n, float *result) {
  if (blockIdx.x * blockDim.x + threadIdx.x >= n) return;
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    sum += in[i];
  sum = warp_sum(sum);
  if (threadIdx.x % warpSize == 0) atomicAdd(result, sum);
}

void reduce(const float *in, int n, float *result) {
  int blocks = (n + THREADS - 1) / THREADS;
  if (blocks > MOST_BLOCKS) blocks = MOST_BLOCKS;
  CHECK(cudaMemset(result, 0, sizeof(float)));
  sum_all<<<blocks, THREADS>>>(in, n, result);
  CHECK(cudaGetLastError());
}
