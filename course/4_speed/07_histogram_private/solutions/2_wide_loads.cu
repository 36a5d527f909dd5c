// Each turn of the loop loads 16 bytes, as a uint4, and takes them apart in registers.
//
// A warp that loads single bytes waits hundreds of cycles for one byte a lane. Now each gets 16.
// A uint4 must lie at a multiple of 16 bytes, as the start of every allocation does.
#include "checked.h"
#include <cuda_runtime.h>

#define BINS 256
#define THREADS 256
#define MOST_BLOCKS 1024

__device__ void count_word(unsigned *block_bins, unsigned word) {
  for (int shift = 0; shift < 32; shift += 8) atomicAdd(&block_bins[(word >> shift) & 255], 1);
}

__global__ void count(const unsigned char *bytes, int n, unsigned *bins) {
  __shared__ unsigned block_bins[BINS];
  int t = threadIdx.x;
  for (int b = t; b < BINS; b += THREADS) block_bins[b] = 0;
  __syncthreads();

  for (int i = blockIdx.x * THREADS + t; i < n / 16; i += gridDim.x * THREADS) {
    uint4 words = ((const uint4 *)bytes)[i];
    count_word(block_bins, words.x);
    count_word(block_bins, words.y);
    count_word(block_bins, words.z);
    count_word(block_bins, words.w);
  }
  if (blockIdx.x == 0 && t < n % 16) atomicAdd(&block_bins[bytes[n - 1 - t]], 1); // the left-overs
  __syncthreads();

  for (int b = t; b < BINS; b += THREADS) atomicAdd(&bins[b], block_bins[b]);
}

void histogram(const unsigned char *bytes, int n, unsigned *bins) {
  CHECK(cudaMemset(bins, 0, BINS * sizeof(unsigned)));
  int blocks = (n - 1) / (16 * THREADS) + 1;
  if (blocks > MOST_BLOCKS) blocks = MOST_BLOCKS;
  count<<<blocks, THREADS>>>(bytes, n, bins);
  CHECK(cudaGetLastError());
}
