// A sparse matrix times a vector: rows of 1 to 16 entries, at random columns.
#include "../driver/bench.h"

BOTH float row_sum(GLOBAL const float *a, GLOBAL const float *b, GLOBAL const int *index, int row) {
  float sum = 0;
  for (int k = 0; k <= index[row] % 16; k++) sum += a[16 * row + k] * b[index[16 * row + k]];
  return sum;
}

#if DEVICE
KERNEL spmv(GLOBAL const float *a, GLOBAL const float *b, GLOBAL const int *index,
            GLOBAL float *out) {
  out[GID] = row_sum(a, b, index, GID);
}
#endif

#if HOST
int main() {
  int n = 1 << 19;
  Array<float> a(16 * n, uniform), b(n, uniform), out(n);
  Array<int> index(16 * n, below(n));
  timed([&] { LAUNCH(spmv, n / 256, 256, a, b, index, out); });
  expect(
      out, [&](int i) { return row_sum(&a[0], &b[0], &index[0], i); }, 1e-5);
}
#endif
