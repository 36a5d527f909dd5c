// The potential of point charges on a grid, in doubles.
#include "../driver/bench.h"

BOTH double potential_at(GLOBAL const double *atoms, int count, double x, double y) {
  double sum = 0;
  for (int a = 0; a < 4 * count; a += 4) {
    double dx = x - atoms[a], dy = y - atoms[a + 1], dz = 1 + atoms[a + 2];
    sum += atoms[a + 3] / sqrt(dx * dx + dy * dy + dz * dz);
  }
  return sum;
}

#if DEVICE
KERNEL potential(GLOBAL const double *atoms, int count, GLOBAL double *out, int n) {
  if (GID < n && GID_Y < n)
    out[GID_Y * n + GID] = potential_at(atoms, count, GID * 0.01, GID_Y * 0.01);
}
#endif

#if HOST
int main() {
  int n = 300, count = 300;
  Array<double> atoms(4 * count, uniform), out(n * n);
  timed([&] {
    LAUNCH(potential, dim3(blocks_for(n, 8), blocks_for(n, 8)), dim3(8, 8), atoms, count, out, n);
  });
  expect(
      out,
      [&](int i) {
        int x = i % n, y = i / n;
        return potential_at(&atoms[0], count, x * 0.01, y * 0.01);
      },
      1e-12);
}
#endif
