// The mean of each column of a matrix, with a thread for each.
#include "../driver/bench.h"

BOTH double column_mean(GLOBAL const double *a, int rows, int columns, int column) {
  double sum = 0;
  for (int row = 0; row < rows; row++) sum += a[row * columns + column];
  return sum / rows;
}

#if DEVICE
KERNEL column_sums(GLOBAL const double *a, GLOBAL double *out, int rows, int columns) {
  if (GID < columns) out[GID] = column_mean(a, rows, columns, GID);
}
#endif

#if HOST
int main() {
  int rows = 2000, columns = 5000;
  Array<double> a(rows * columns, below(100)), out(columns);
  timed([&] { LAUNCH(column_sums, blocks_for(columns, 128), 128, a, out, rows, columns); });
  expect(
      out, [&](int i) { return column_mean(&a[0], rows, columns, i); }, 1e-14);
}
#endif
