// Each block counts a chunk of bytes in shared memory, and adds that to the global counts.
#include "../driver/bench.h"

#define CHUNK (64 * 256)

#if DEVICE
KERNEL histogram(int n, GLOBAL const unsigned char *data, GLOBAL unsigned *bins) {
  __shared__ unsigned counts[256];
  int t = TID;
  counts[t] = 0;
  __syncthreads();
  int begin = BID * CHUNK, end = begin + CHUNK < n ? begin + CHUNK : n;
  for (int i = begin + t; i < end; i += BLOCK_SIZE) atomicAdd(&counts[data[i]], 1u);
  __syncthreads();
  atomicAdd(&bins[t], counts[t]);
}
#endif

#if HOST
int main() {
  int n = 1 << 24;
  Array<unsigned char> data(n, below(256));
  Array<unsigned> bins(256);
  timed([&] { LAUNCH(histogram, n / CHUNK, 256, n, data, bins); });
  for (int i = 0; i < n; i++) bins[data[i]]++;
  expect(bins, [&](int i) { return bins[i]; });
}
#endif
