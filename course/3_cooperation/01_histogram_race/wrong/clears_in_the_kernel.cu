// WRONG: error[race]
#include "checked.h"
#include <cuda_runtime.h>

#define BINS 16

__global__ void count(const int *values, int n, unsigned *bins) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < BINS) bins[i] = 0;
  __syncthreads();
  if (i < n) {
    int b = values[i];
    atomicAdd(&bins[b], 1);
  }
}

void histogram(const int *values, int n, unsigned *bins) {
  int threads = 256;
  int blocks = (n + threads - 1) / threads;
  count<<<blocks, threads>>>(values, n, bins);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
}
