// A grid-stride loop over 64 elements for each thread.
#include "../driver/bench.h"

#if DEVICE
KERNEL stride(GLOBAL const float *a, GLOBAL const float *b, GLOBAL float *out, int n) {
  for (int i = GID; i < 64 * n; i += n) out[i] = a[i] * 2 + b[i];
}
#endif

#if HOST
int main() {
  int n = 1 << 17;
  Array<float> a(64 * n, uniform), b(64 * n, uniform), out(64 * n);
  timed([&] { LAUNCH(stride, n / 256, 256, a, b, out, n); });
  expect(out, [&](int i) { return a[i] * 2 + b[i]; });
}
#endif
