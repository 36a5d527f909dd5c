// A matrix times a vector: a warp for each row, which shuffles add up.
#include "../driver/bench.h"
#include "../driver/warp.h"

#if DEVICE
WARP_KERNEL warp_matvec(GLOBAL const int *matrix, GLOBAL const int *x, GLOBAL int *y, int columns) {
  WARP_SCRATCH;
  int row = GID / 32, lane = TID % 32, sum = 0;
  for (int c = lane; c < columns; c += 32) sum += matrix[row * columns + c] * x[c];
  sum = warp_sum(sum);
  if (lane == 0) y[row] = sum;
}
#endif

#if HOST
int main() {
  int rows = 160000, columns = 100;
  Array<int> matrix(rows * columns, below(100)), x(columns, below(100)), y(rows);
  timed([&] { LAUNCH(warp_matvec, rows / 8, 256, matrix, x, y, columns); });
  expect(y, [&](int row) {
    int sum = 0;
    for (int c = 0; c < columns; c++) sum += matrix[row * columns + c] * x[c];
    return sum;
  });
}
#endif
