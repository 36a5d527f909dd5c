// Each warp adds up its lanes' values with shuffles, and its lane 0 adds that to the result.
//
// The values never leave the registers, and no warp waits for another. THREADS is a multiple of 64
// and no thread leaves early, so every warp is whole, whether it has 32 lanes or 64.
#include "checked.h"
#include <cuda_runtime.h>

#define THREADS 256
#define MOST_BLOCKS 1024

__device__ float warp_sum(float value) {
  // The upper lanes add too. Their results are of no use, but they must stay to offer their values.
  for (int offset = warpSize / 2; offset > 0; offset /= 2)
    value += __shfl_down_sync(0xffffffff, value, offset);
  return value;
}

__global__ void sum_all(const float *in, int n, float *result) {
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
