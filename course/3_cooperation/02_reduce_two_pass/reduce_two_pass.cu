// reduce_two_pass: the sum of an array, by a tree in each block and then a tree over the blocks.
//
// Without warplab: nvcc -I../../harness reduce_two_pass.cu check.cpp -o reduce_two_pass
#include "checked.h"
#include <cuda_runtime.h>

#define THREADS 256
#define MOST_BLOCKS 1024

// Each block leaves the sum of its share of `in` in out[blockIdx.x].
__global__ void sum_blocks(const float *in, int n, float *out) {
  __shared__ float part[THREADS];
  int t = threadIdx.x;
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + t; i < n; i += gridDim.x * blockDim.x) sum += in[i];
  part[t] = sum;

  // TODO 1: add up `part` in rounds, until part[0] holds the block's sum.

  if (t == 0) out[blockIdx.x] = part[0];
}

// Device pointers: in has n floats, result has one, and partial is room for MOST_BLOCKS of yours.
void reduce(const float *in, int n, float *partial, float *result) {
  int blocks = (n + THREADS - 1) / THREADS;
  if (blocks > MOST_BLOCKS) blocks = MOST_BLOCKS;
  // TODO 2: one block is not enough. Let `blocks` blocks fill `partial`, then let one add that up.
  sum_blocks<<<1, THREADS>>>(in, n, result);
  CHECK(cudaGetLastError());
}
