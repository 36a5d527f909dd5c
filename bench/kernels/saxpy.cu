// y = a * x + y, one element for each thread.
#include "../driver/bench.h"

#if DEVICE
KERNEL saxpy(int n, float a, GLOBAL const float *x, GLOBAL float *y) {
  int i = GID;
  if (i < n) y[i] = a * x[i] + y[i];
}
#endif

#if HOST
int main() {
  int n = 1 << 24;
  Array<float> x(n, uniform), y(n, uniform);
  timed([&] { LAUNCH(saxpy, n / 256, 256, n, 2.0f, x, y); });
  expect(y, [&](int i) { return 2 * x[i] + y[i]; });
}
#endif
