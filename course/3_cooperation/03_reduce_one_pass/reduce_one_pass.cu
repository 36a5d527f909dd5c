// reduce_one_pass: the sum of an array, in a single launch.
//
// Without warplab: nvcc -I../../harness reduce_one_pass.cu check.cpp -o reduce_one_pass
#include "checked.h"
#include <cuda_runtime.h>

#define THREADS 256
#define MOST_BLOCKS 1024

__global__ void sum_all(const float *in, int n, float *result) {
  __shared__ float part[THREADS];
  int t = threadIdx.x;
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + t; i < n; i += gridDim.x * blockDim.x) sum += in[i];
  part[t] = sum;

  for (int half = THREADS / 2; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) part[t] += part[t + half];
  }

  if (t == 0) *result += part[0]; // TODO 2: every block does this. Make it safe.
}

// Device pointers: in has n floats, and result has one.
void reduce(const float *in, int n, float *result) {
  int blocks = (n + THREADS - 1) / THREADS;
  if (blocks > MOST_BLOCKS) blocks = MOST_BLOCKS;
  // TODO 1: give *result the value that a sum starts from.
  sum_all<<<blocks, THREADS>>>(in, n, result);
  CHECK(cudaGetLastError());
}
