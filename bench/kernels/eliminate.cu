// Gaussian elimination in place, with a launch for each pivot.
#include "../driver/bench.h"

BOTH void subtract(GLOBAL double *a, int n, int k, int row, int column) {
  a[row * n + column] -= a[row * n + k] / (n + a[k * n + k]) * a[k * n + column];
}

#if DEVICE
KERNEL eliminate(GLOBAL double *a, int n, int k) {
  int row = k + 1 + GID_Y, column = k + 1 + GID;
  if (row < n && column < n) subtract(a, n, k, row, column);
}
#endif

#if HOST
int main() {
  int n = 500;
  Array<double> a(n * n, uniform);
  timed([&] {
    for (int k = 0; k < n - 1; k++)
      LAUNCH(eliminate, dim3(blocks_for(n - k - 1, 32), blocks_for(n - k - 1, 8)), dim3(32, 8), a,
             n, k);
  });
  for (int k = 0; k < n - 1; k++)
    for (int row = k + 1; row < n; row++)
      for (int column = k + 1; column < n; column++) subtract(&a[0], n, k, row, column);
  expect(
      a, [&](int i) { return a[i]; }, 1e-10);
}
#endif
