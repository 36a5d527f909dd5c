// A 5x5 filter over an image 1024 wide, with a guard for each tap.
#include "../driver/bench.h"

BOTH float filtered(GLOBAL const float *a, GLOBAL const float *b, int n, int pixel) {
  int x = pixel % 1024, y = pixel / 1024, rows = n / 1024;
  float sum = 0;
  for (int j = -2; j <= 2; j++)
    for (int i = -2; i <= 2; i++)
      if (x + i >= 0 && x + i < 1024 && y + j >= 0 && y + j < rows)
        sum += a[(y + j) * 1024 + x + i] * b[(j + 2) * 5 + i + 2];
  return sum;
}

#if DEVICE
KERNEL convolve(GLOBAL const float *a, GLOBAL const float *b, GLOBAL float *out, int n) {
  out[GID] = filtered(a, b, n, GID);
}
#endif

#if HOST
int main() {
  int n = 1 << 21;
  Array<float> a(n, uniform), b(25, uniform), out(n);
  timed([&] { LAUNCH(convolve, n / 256, 256, a, b, out, n); });
  expect(
      out, [&](int i) { return filtered(&a[0], &b[0], n, i); }, 1e-5);
}
#endif
