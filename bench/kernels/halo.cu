// A five-point stencil through a shared tile, whose edge threads load the halo.
#include "../driver/bench.h"

#if DEVICE
KERNEL halo(GLOBAL const float *in, GLOBAL float *out, int n) {
  __shared__ float tile[18][18];
  int x = GID, y = GID_Y, tx = TID + 1, ty = TID_Y + 1;
  tile[ty][tx] = in[y * n + x];
  if (TID == 0) tile[ty][0] = x > 0 ? in[y * n + x - 1] : 0;
  if (TID == 15) tile[ty][17] = x < n - 1 ? in[y * n + x + 1] : 0;
  if (TID_Y == 0) tile[0][tx] = y > 0 ? in[(y - 1) * n + x] : 0;
  if (TID_Y == 15) tile[17][tx] = y < n - 1 ? in[(y + 1) * n + x] : 0;
  __syncthreads();
  out[y * n + x] =
      0.25f * (tile[ty][tx - 1] + tile[ty][tx + 1] + tile[ty - 1][tx] + tile[ty + 1][tx]);
}
#endif

#if HOST
int main() {
  int n = 2560;
  Array<float> in(n * n, uniform), out(n * n);
  timed([&] { LAUNCH(halo, dim3(n / 16, n / 16), dim3(16, 16), in, out, n); });
  auto at = [&](int x, int y) { return x < 0 || y < 0 || x >= n || y >= n ? 0 : in[y * n + x]; };
  expect(
      out,
      [&](int i) {
        int x = i % n, y = i / n;
        return 0.25f * (at(x - 1, y) + at(x + 1, y) + at(x, y - 1) + at(x, y + 1));
      },
      1e-6);
}
#endif
