// Escape counts of the Mandelbrot set. Neighbours leave the loop at different times.
#include "../driver/bench.h"

BOTH int escape_count(int n, int x, int y) {
  float step = 3.0f / n, cr = -2.0f + x * step, ci = -1.5f + y * step, zr = 0.0f, zi = 0.0f;
  int iter = 0;
  while (iter < 256 && zr * zr + zi * zi <= 4.0f) {
    float next_zr = zr * zr - zi * zi + cr;
    zi = 2.0f * zr * zi + ci;
    zr = next_zr;
    iter++;
  }
  return iter;
}

#if DEVICE
KERNEL mandelbrot(int n, GLOBAL int *counts) {
  int x = GID, y = GID_Y;
  if (x < n && y < n) counts[y * n + x] = escape_count(n, x, y);
}
#endif

#if HOST
int main() {
  int n = 1024;
  Array<int> counts(n * n);
  timed([&] { LAUNCH(mandelbrot, dim3(n / 16, n / 16), dim3(16, 16), n, counts); });
  // Fused multiply-adds change the counts at the set's edge.
  expect(
      counts, [&](int i) { return escape_count(n, i % n, i / n); }, 0, 0.01);
}
#endif
