// Each key's rank among its block's keys of the same digit, by shared counters.
#include "../driver/bench.h"

#if DEVICE
KERNEL local_ranks(GLOBAL const unsigned *keys, GLOBAL unsigned *out) {
  __shared__ unsigned counts[16], starts[16], sorted[256];
  if (TID < 16) counts[TID] = 0;
  __syncthreads();
  unsigned key = keys[GID], rank = atomicAdd(&counts[key & 15], 1u);
  __syncthreads();
  if (TID == 0)
    for (unsigned d = 0, sum = 0; d < 16; sum += counts[d++]) starts[d] = sum;
  __syncthreads();
  sorted[starts[key & 15] + rank] = key;
  __syncthreads();
  out[GID] = sorted[TID] & 15;
}
#endif

#if HOST
int main() {
  int n = 1 << 22;
  Array<unsigned> keys(n, below(16)), out(n);
  timed([&] { LAUNCH(local_ranks, n / 256, 256, keys, out); });
  expect(out, [&](int i) { return sort(&keys[i / 256 * 256], 256)[i % 256]; });
}
#endif
