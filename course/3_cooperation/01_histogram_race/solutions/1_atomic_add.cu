// atomicAdd makes load, add and store one step, so no count is lost.
//
// The additions still come in any order, but whole numbers add up to the same in every order. The
// price is that 2^20 atomics queue at 16 addresses; histogram_private shortens those queues.
#include "checked.h"
#include <cuda_runtime.h>

#define BINS 16

__global__ void count(const int *values, int n, unsigned *bins) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    int b = values[i];
    atomicAdd(&bins[b], 1);
  }
}

void histogram(const int *values, int n, unsigned *bins) {
  // The stream runs its work in order, so the bins are zero before any block starts.
  CHECK(cudaMemset(bins, 0, BINS * sizeof(unsigned)));
  int threads = 256;
  int blocks = (n + threads - 1) / threads;
  count<<<blocks, threads>>>(values, n, bins);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
}
