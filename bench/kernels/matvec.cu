// A matrix times a vector, with a thread for each row.
#include "../driver/bench.h"

BOTH float row_product(GLOBAL const float *a, GLOBAL const float *x, int n, int row) {
  float sum = 0;
  for (int k = 0; k < n; k++) sum += a[row * n + k] * x[k];
  return sum;
}

#if DEVICE
KERNEL matvec(GLOBAL const float *a, GLOBAL const float *x, GLOBAL float *y, int n) {
  if (GID < n) y[GID] = row_product(a, x, n, GID);
}
#endif

#if HOST
int main() {
  int n = 4000;
  Array<float> a(n * n, below(8)), x(n, below(8)), y(n);
  timed([&] { LAUNCH(matvec, blocks_for(n, 256), 256, a, x, y, n); });
  expect(y, [&](int i) { return row_product(&a[0], &x[0], n, i); });
}
#endif
