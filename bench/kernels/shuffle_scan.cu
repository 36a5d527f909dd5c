// Each block's inclusive scan: shuffles within the warps, then the warps' totals.
#include "../driver/bench.h"
#include "../driver/warp.h"

#if DEVICE
WARP_KERNEL shuffle_scan(GLOBAL const int *in, GLOBAL int *out) {
  WARP_SCRATCH;
  __shared__ int totals[8];
  int warp = TID / 32, sum = warp_scan(in[GID]);
  if (TID % 32 == 31) totals[warp] = sum;
  __syncthreads();
  for (int w = 0; w < warp; w++) sum += totals[w];
  out[GID] = sum;
}
#endif

#if HOST
int main() {
  int n = 1 << 23;
  Array<int> in(n, below(100)), out(n);
  timed([&] { LAUNCH(shuffle_scan, n / 256, 256, in, out); });
  expect(out, [&](int i) {
    int sum = 0;
    for (int k = i / 256 * 256; k <= i; k++) sum += in[k];
    return sum;
  });
}
#endif
