// A transpose through a padded tile, four rows for each thread.
#include "../driver/bench.h"

#if DEVICE
KERNEL transpose(GLOBAL const float *in, GLOBAL float *out, int n) {
  __shared__ float tile[32][33];
  int x = BID * 32 + TID, y = BID_Y * 32 + TID_Y;
  for (int j = 0; j < 32; j += 8)
    if (x < n && y + j < n) tile[TID_Y + j][TID] = in[(y + j) * n + x];
  __syncthreads();
  x = BID_Y * 32 + TID, y = BID * 32 + TID_Y;
  for (int j = 0; j < 32; j += 8)
    if (x < n && y + j < n) out[(y + j) * n + x] = tile[TID][TID_Y + j];
}
#endif

#if HOST
int main() {
  int n = 3000;
  Array<float> in(n * n, uniform), out(n * n);
  timed([&] {
    LAUNCH(transpose, dim3(blocks_for(n, 32), blocks_for(n, 32)), dim3(32, 8), in, out, n);
  });
  expect(out, [&](int i) { return in[i % n * n + i / n]; });
}
#endif
