// block_size: a dot product whose launch shape the caller chooses, so that it can be swept.
//
// Without warplab: nvcc -I../../harness block_size.cu check.cpp -o block_size
#include "checked.h"
#include <cuda_runtime.h>

// TODO 1: make this work for any block size that is a power of two.
__global__ void dot_kernel(const float *a, const float *b, int n, float *partial) {
  __shared__ float part[256];
  int t = threadIdx.x;
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + t; i < n; i += gridDim.x * blockDim.x) sum += a[i] * b[i];
  part[t] = sum;

  for (int half = 256 / 2; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) part[t] += part[t + half];
  }
  if (t == 0) partial[blockIdx.x] = part[0];
}

// Device pointers: a and b have n floats, and partial has one for each block.
void dot_partial(const float *a, const float *b, int n, float *partial, int threads,
                 int per_thread) {
  // TODO 2: blocks of `threads` threads, just enough for each thread to have `per_thread` elements.
  int blocks = (n + 256 - 1) / 256;
  dot_kernel<<<blocks, 256>>>(a, b, n, partial);
  CHECK(cudaGetLastError());
}
