// A copy of the bins in each of the 32 banks of shared memory, and each lane counts in its own.
//
// With one copy, 32 random bytes put three or four in the busiest bank, and those take turns. Now
// no two lanes meet, whatever the data. The 32 KB are more to clear and merge, so blocks are large.
#include "checked.h"
#include <cuda_runtime.h>

#define BINS 256
#define BANKS 32
#define THREADS 1024
#define MOST_BLOCKS 2048

__device__ void count_word(unsigned (*block_bins)[BANKS], int bank, unsigned word) {
  for (int shift = 0; shift < 32; shift += 8)
    atomicAdd(&block_bins[(word >> shift) & 255][bank], 1);
}

__global__ void __launch_bounds__(THREADS)
    count(const unsigned char *bytes, int n, unsigned *bins) {
  __shared__ unsigned block_bins[BINS][BANKS];
  int t = threadIdx.x, bank = t % BANKS;
  for (int b = t / BANKS; b < BINS; b += THREADS / BANKS) block_bins[b][bank] = 0;
  __syncthreads();

  for (int i = blockIdx.x * THREADS + t; i < n / 16; i += gridDim.x * THREADS) {
    uint4 words = ((const uint4 *)bytes)[i];
    count_word(block_bins, bank, words.x);
    count_word(block_bins, bank, words.y);
    count_word(block_bins, bank, words.z);
    count_word(block_bins, bank, words.w);
  }
  if (blockIdx.x == 0 && t < n % 16) atomicAdd(&block_bins[bytes[n - 1 - t]][bank], 1);
  __syncthreads();

  if (t >= BINS) return;
  unsigned total = 0;
  // Each lane starts at its own bank, so these loads do not meet either.
  for (int k = 0; k < BANKS; k++) total += block_bins[t][(bank + k) % BANKS];
  atomicAdd(&bins[t], total);
}

void histogram(const unsigned char *bytes, int n, unsigned *bins) {
  CHECK(cudaMemset(bins, 0, BINS * sizeof(unsigned)));
  int blocks = (n - 1) / (64 * THREADS) + 1;
  if (blocks > MOST_BLOCKS) blocks = MOST_BLOCKS;
  count<<<blocks, THREADS>>>(bytes, n, bins);
  CHECK(cudaGetLastError());
}
