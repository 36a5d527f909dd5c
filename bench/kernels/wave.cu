// The wave equation in two dimensions, over many small launches.
#include "../driver/bench.h"

BOTH void advance(GLOBAL const float *now, GLOBAL float *other, int n, int i) {
  other[i] = 2 * now[i] - other[i] +
             0.25f * (now[i - 1] + now[i + 1] + now[i - n] + now[i + n] - 4 * now[i]);
}

#if DEVICE
KERNEL wave(GLOBAL const float *now, GLOBAL float *other, int n) {
  if (GID > 0 && GID_Y > 0 && GID < n - 1 && GID_Y < n - 1) advance(now, other, n, GID_Y * n + GID);
}
#endif

#if HOST
int main() {
  int n = 512, steps = 100;
  Array<float> a(n * n, uniform), b(n * n, uniform);
  timed([&] {
    for (int step = 0; step < steps; step++)
      LAUNCH(wave, dim3(n / 32, n / 8), dim3(32, 8), step % 2 ? b : a, step % 2 ? a : b, n);
  });
  for (int step = 0; step < steps; step++)
    for (int y = 1; y < n - 1; y++)
      for (int x = 1; x < n - 1; x++)
        advance(&(step % 2 ? b : a)[0], &(step % 2 ? a : b)[0], n, y * n + x);
  expect(
      a, [&](int i) { return a[i]; }, 1e-3);
}
#endif
