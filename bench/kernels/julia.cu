// Colours the points of a Julia set by how soon they escape, in doubles.
#include "../driver/bench.h"

BOTH int escape_time(double x, double y) {
  int steps = 0;
  for (; steps < 100 && x * x + y * y < 4; steps++) {
    double next = x * x - y * y - 0.8;
    y = 2 * x * y + 0.156, x = next;
  }
  return steps;
}

#if DEVICE
KERNEL julia(GLOBAL int *out, int n) {
  if (GID < n && GID_Y < n)
    out[GID_Y * n + GID] = escape_time(3.0 * GID / n - 1.5, 3.0 * GID_Y / n - 1.5);
}
#endif

#if HOST
int main() {
  int n = 1400;
  Array<int> out(n * n);
  timed([&] { LAUNCH(julia, dim3(blocks_for(n, 32), blocks_for(n, 8)), dim3(32, 8), out, n); });
  expect(
      out,
      [&](int i) {
        int x = i % n, y = i / n;
        return escape_time(3.0 * x / n - 1.5, 3.0 * y / n - 1.5);
      },
      0, 0.02);
}
#endif
