// histogram_race: count how often each of the values 0 to 15 occurs. This version loses counts.
//
// Without warplab: nvcc -I../../harness histogram_race.cu check.cpp -o histogram_race
#include "checked.h" // the CHECK macro, as you wrote it in error_checking
#include <cuda_runtime.h>

#define BINS 16

__global__ void count(const int *values, int n, unsigned *bins) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    int b = values[i];
    bins[b]++; // TODO: make this safe when other threads want the same bin.
  }
}

// Device pointers: values has n elements, and bins has BINS.
void histogram(const int *values, int n, unsigned *bins) {
  CHECK(cudaMemset(bins, 0, BINS * sizeof(unsigned)));
  int threads = 256;
  int blocks = (n + threads - 1) / threads;
  count<<<blocks, threads>>>(values, n, bins);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
}
