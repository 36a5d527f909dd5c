// The greatest of each 2x2 square, for many images.
#include "../driver/bench.h"

BOTH float pooled(GLOBAL const float *in, int side, int i) {
  int across = side / 2, x = i % across, y = i / across;
  GLOBAL const float *corner = in + 2 * y * side + 2 * x;
  return fmaxf(fmaxf(corner[0], corner[1]), fmaxf(corner[side], corner[side + 1]));
}

#if DEVICE
KERNEL max_pool(GLOBAL const float *in, GLOBAL float *out, int side, int n) {
  if (GID < n) out[GID] = pooled(in, side, GID);
}
#endif

#if HOST
int main() {
  int side = 112, n = 1000 * 56 * 56;
  Array<float> in(4 * n, uniform), out(n);
  timed([&] { LAUNCH(max_pool, blocks_for(n, 512), 512, in, out, side, n); });
  expect(out, [&](int i) { return pooled(&in[0], side, i); });
}
#endif
