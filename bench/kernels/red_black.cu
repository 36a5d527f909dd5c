// Gauss-Seidel relaxation in place: the red cells of a chessboard, then the black ones.
#include "../driver/bench.h"

BOTH void relax(GLOBAL float *u, int n, int x, int y, int colour) {
  if (x > 0 && x < n - 1 && y > 0 && y < n - 1 && (x + y) % 2 == colour)
    u[y * n + x] =
        0.25f * (u[y * n + x - 1] + u[y * n + x + 1] + u[(y - 1) * n + x] + u[(y + 1) * n + x]);
}

#if DEVICE
KERNEL red_black(GLOBAL float *u, int n, int colour) { relax(u, n, GID, GID_Y, colour); }
#endif

#if HOST
int main() {
  int n = 1000, sweeps = 20;
  Array<float> u(n * n, uniform);
  timed([&] {
    for (int s = 0; s < sweeps; s++)
      LAUNCH(red_black, dim3(blocks_for(n, 32), n / 4), dim3(32, 4), u, n, s % 2);
  });
  for (int s = 0; s < sweeps; s++)
    for (int y = 0; y < n; y++)
      for (int x = 0; x < n; x++) relax(&u[0], n, x, y, s % 2);
  expect(
      u, [&](int i) { return u[i]; }, 1e-6);
}
#endif
