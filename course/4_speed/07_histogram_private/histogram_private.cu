// histogram_private: count how often each byte occurs. This version is right, and slow.
//
// Without warplab: nvcc -I../../harness histogram_private.cu check.cpp -o histogram_private
#include "checked.h"
#include <cuda_runtime.h>

#define BINS 256
#define THREADS 256

__global__ void count(const unsigned char *bytes, int n, unsigned *bins) {
  // TODO 1: clear a copy of the bins in shared memory, count into that, and merge it into `bins`.
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&bins[bytes[i]], 1);
}

// Device pointers: bytes has n elements, and bins has BINS.
void histogram(const unsigned char *bytes, int n, unsigned *bins) {
  CHECK(cudaMemset(bins, 0, BINS * sizeof(unsigned)));
  int blocks = (n + THREADS - 1) / THREADS; // TODO 2: fewer blocks, with many bytes for each
  count<<<blocks, THREADS>>>(bytes, n, bins);
  CHECK(cudaGetLastError());
}
