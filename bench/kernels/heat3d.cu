// A seven-point stencil of doubles, in blocks of 10x6x5 threads.
#include "../driver/bench.h"

BOTH double heated(GLOBAL const double *u, int n, int x, int y, int z) {
  int i = (z * n + y) * n + x;
  if (x == 0 || y == 0 || z == 0 || x == n - 1 || y == n - 1 || z == n - 1) return u[i];
  return u[i] +
         0.1 * (u[i - 1] + u[i + 1] + u[i - n] + u[i + n] + u[i - n * n] + u[i + n * n] - 6 * u[i]);
}

#if DEVICE
KERNEL heat3d(GLOBAL const double *in, GLOBAL double *out, int n) {
  int x = GID, y = GID_Y, z = GID_Z;
  if (x < n && y < n && z < n) out[(z * n + y) * n + x] = heated(in, n, x, y, z);
}
#endif

#if HOST
int main() {
  int n = 201;
  Array<double> in(n * n * n, uniform), out(n * n * n);
  dim3 grid(blocks_for(n, 10), blocks_for(n, 6), blocks_for(n, 5));
  timed([&] { LAUNCH(heat3d, grid, dim3(10, 6, 5), in, out, n); });
  expect(
      out, [&](int i) { return heated(&in[0], n, i % n, i / n % n, i / n / n); }, 1e-14);
}
#endif
