// WRONG: the widest launch is only <<<1, 1>>>
#include "checked.h"
#include <cuda_runtime.h>

#define BINS 16

__global__ void count(const int *values, int n, unsigned *bins) {
  for (int i = 0; i < n; i++) bins[values[i]]++;
}

void histogram(const int *values, int n, unsigned *bins) {
  CHECK(cudaMemset(bins, 0, BINS * sizeof(unsigned)));
  count<<<1, 1>>>(values, n, bins);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
}
