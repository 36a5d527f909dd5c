// The stages of a Fourier transform, in place, with a launch for each.
#include "../driver/bench.h"

BOTH void butterfly(GLOBAL float *z, int t, int span) {
  int k = t % span, i = 2 * (t / span * 2 * span + k), j = i + 2 * span;
  float angle = -3.14159265f * k / span, c = cosf(angle), s = cosf(angle - 1.57079633f);
  float re = c * z[j] - s * z[j + 1], im = c * z[j + 1] + s * z[j];
  z[j] = 0.7f * (z[i] - re), z[j + 1] = 0.7f * (z[i + 1] - im);
  z[i] = 0.7f * (z[i] + re), z[i + 1] = 0.7f * (z[i + 1] + im);
}

#if DEVICE
KERNEL butterflies(GLOBAL float *z, int span) { butterfly(z, GID, span); }
#endif

#if HOST
int main() {
  int n = 1 << 19;
  Array<float> z(2 * n, uniform);
  timed([&] {
    for (int span = 1; span < n; span *= 2) LAUNCH(butterflies, n / 512, 256, z, span);
  });
  for (int span = 1; span < n; span *= 2)
    for (int t = 0; t < n / 2; t++) butterfly(&z[0], t, span);
  expect(
      z, [&](int i) { return z[i]; }, 1e-3);
}
#endif
