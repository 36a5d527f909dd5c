// warp_reduce: the sum of an array, with shuffles in place of shared memory.
//
// Without warplab: nvcc -I../../harness warp_reduce.cu check.cpp -o warp_reduce
#include "checked.h"
#include <cuda_runtime.h>

#define THREADS 256
#define MOST_BLOCKS 1024

// Every lane of a warp calls this. Lane 0 gets back the sum of all their values.
__device__ float warp_sum(float value) {
  // TODO 1: add up the warp's values with shuffles.
  return value;
}

__global__ void sum_all(const float *in, int n, float *result) {
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    sum += in[i];
  sum = warp_sum(sum);
  if (threadIdx.x == 0) atomicAdd(result, sum); // TODO 2: once for each warp, not each block
}

// Device pointers: in has n floats, and result has one.
void reduce(const float *in, int n, float *result) {
  int blocks = (n + THREADS - 1) / THREADS;
  if (blocks > MOST_BLOCKS) blocks = MOST_BLOCKS;
  CHECK(cudaMemset(result, 0, sizeof(float)));
  sum_all<<<blocks, THREADS>>>(in, n, result);
  CHECK(cudaGetLastError());
}
