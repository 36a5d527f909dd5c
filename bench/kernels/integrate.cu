// Integrates by the trapezoid rule, with a double's sine and exponential.
#include "../driver/bench.h"

BOTH double area(int strip) {
  double sum = 0;
  for (int k = 0; k < 16; k++) {
    double x = (strip * 16 + k) * 1e-6;
    sum += sin(x) * exp(-x) / (1 + x * x);
  }
  return sum;
}

#if DEVICE
KERNEL integrate(GLOBAL double *out) { out[GID] = area(GID); }
#endif

#if HOST
int main() {
  int n = 1 << 18;
  Array<double> out(n);
  timed([&] { LAUNCH(integrate, n / 128, 128, out); });
  expect(out, area, 1e-12);
}
#endif
