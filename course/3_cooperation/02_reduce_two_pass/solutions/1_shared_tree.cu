// A tree in shared memory sums each block's share, and a second launch sums the blocks' sums.
//
// Within a block, barriers keep the rounds in order. Between blocks only the end of a launch can,
// hence two passes. Each round halves the live values exactly, so THREADS must be a power of two.
// The working threads are always the lowest, so whole warps fall idle, and not lanes of each warp.
#include "checked.h"
#include <cuda_runtime.h>

#define THREADS 256
#define MOST_BLOCKS 1024

__global__ void sum_blocks(const float *in, int n, float *out) {
  __shared__ float part[THREADS];
  int t = threadIdx.x;
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + t; i < n; i += gridDim.x * blockDim.x) sum += in[i];
  part[t] = sum; // 0 from a thread with no share, so the tree needs no guard

  for (int half = THREADS / 2; half > 0; half /= 2) {
    __syncthreads(); // outside the `if`, since every thread must reach it
    if (t < half) part[t] += part[t + half];
  }

  // Thread 0 wrote part[0] itself, so it needs no further barrier.
  if (t == 0) out[blockIdx.x] = part[0];
}

void reduce(const float *in, int n, float *partial, float *result) {
  int blocks = (n + THREADS - 1) / THREADS;
  if (blocks > MOST_BLOCKS) blocks = MOST_BLOCKS;
  sum_blocks<<<blocks, THREADS>>>(in, n, partial);
  sum_blocks<<<1, THREADS>>>(partial, blocks, result);
  CHECK(cudaGetLastError());
}
