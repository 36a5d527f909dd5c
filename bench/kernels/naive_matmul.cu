// A first matrix product, with the rows along x, so that no access is coalesced.
#include "../driver/bench.h"

#if DEVICE
KERNEL naive_matmul(GLOBAL const float *a, GLOBAL const float *b, GLOBAL float *c, int n) {
  int row = GID, column = GID_Y;
  if (row < n && column < n)
    for (int k = 0; k < n; k++) c[row * n + column] += a[row * n + k] * b[k * n + column];
}
#endif

#if HOST
int main() {
  int n = 400;
  Array<float> a(n * n, below(8)), b(n * n, below(8)), c(n * n);
  timed([&] {
    LAUNCH(naive_matmul, dim3(blocks_for(n, 32), blocks_for(n, 32)), dim3(32, 32), a, b, c, n);
  });
  expect_product(c, a, b, n);
}
#endif
