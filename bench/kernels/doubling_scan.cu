// Each block's inclusive scan, by steps that double, between two shared arrays.
#include "../driver/bench.h"

#if DEVICE
KERNEL doubling_scan(GLOBAL const float *in, GLOBAL float *out) {
  __shared__ float sums[2][256];
  int from = 0;
  sums[0][TID] = in[GID];
  __syncthreads();
  for (int step = 1; step < BLOCK_SIZE; step *= 2, from = 1 - from) {
    sums[1 - from][TID] = sums[from][TID] + (TID >= step ? sums[from][TID - step] : 0);
    __syncthreads();
  }
  out[GID] = sums[from][TID];
}
#endif

#if HOST
int main() {
  int n = 1 << 23;
  Array<float> in(n, below(100)), out(n);
  timed([&] { LAUNCH(doubling_scan, n / 256, 256, in, out); });
  expect(out, [&](int i) {
    float sum = 0;
    for (int k = i / 256 * 256; k <= i; k++) sum += in[k];
    return sum;
  });
}
#endif
