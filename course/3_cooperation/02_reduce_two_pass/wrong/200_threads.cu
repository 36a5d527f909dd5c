// WRONG: 200 is not a power of two
#include "checked.h"
#include <cuda_runtime.h>

#define THREADS 200
#define MOST_BLOCKS 1024

__global__ void sum_blocks(const float *in, int n, float *out) {
  __shared__ float part[THREADS];
  int t = threadIdx.x;
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + t; i < n; i += gridDim.x * blockDim.x) sum += in[i];
  part[t] = sum;

  for (int half = THREADS / 2; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) part[t] += part[t + half];
  }

  if (t == 0) out[blockIdx.x] = part[0];
}

void reduce(const float *in, int n, float *partial, float *result) {
  int blocks = (n + THREADS - 1) / THREADS;
  if (blocks > MOST_BLOCKS) blocks = MOST_BLOCKS;
  sum_blocks<<<blocks, THREADS>>>(in, n, partial);
  sum_blocks<<<1, THREADS>>>(partial, blocks, result);
  CHECK(cudaGetLastError());
}
