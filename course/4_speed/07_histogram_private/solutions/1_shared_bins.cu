// Each block counts into bins of its own, in shared memory, and merges them once at the end.
//
// The global atomics fall from one for each byte to 256 for each block. That is a gain only if a
// block counts far more than 256 bytes, hence the cap on blocks and the grid-stride loop.
#include "checked.h"
#include <cuda_runtime.h>

#define BINS 256
#define THREADS 256
#define MOST_BLOCKS 512

__global__ void count(const unsigned char *bytes, int n, unsigned *bins) {
  __shared__ unsigned block_bins[BINS];
  for (int b = threadIdx.x; b < BINS; b += blockDim.x) block_bins[b] = 0;
  __syncthreads(); // nobody counts until all the bins are clear

  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&block_bins[bytes[i]], 1);
  __syncthreads(); // nobody merges until all have counted

  for (int b = threadIdx.x; b < BINS; b += blockDim.x) atomicAdd(&bins[b], block_bins[b]);
}

void histogram(const unsigned char *bytes, int n, unsigned *bins) {
  CHECK(cudaMemset(bins, 0, BINS * sizeof(unsigned)));
  int blocks = (n + THREADS - 1) / THREADS;
  if (blocks > MOST_BLOCKS) blocks = MOST_BLOCKS;
  count<<<blocks, THREADS>>>(bytes, n, bins);
  CHECK(cudaGetLastError());
}
