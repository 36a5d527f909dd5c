// A step of a fluid on a lattice, over an array of structs.
#include "../driver/bench.h"

typedef struct {
  float f[9];
} Cell;
BOTH Cell relaxed(GLOBAL const Cell *in, int n, int x, int y) {
  Cell cell;
  float density = 0, flow = 0;
  for (int k = 0; k < 9; k++) {
    int dx = k % 3 - 1, dy = k / 3 - 1;
    cell.f[k] = in[(y + dy + n) % n * n + (x + dx + n) % n].f[k];
    density += cell.f[k], flow += dx * cell.f[k];
  }
  for (int k = 0; k < 9; k++)
    cell.f[k] += 0.6f * (density / 9 * (1 + 3 * (k % 3 - 1) * flow / density) - cell.f[k]);
  return cell;
}

#if DEVICE
KERNEL lattice(GLOBAL const float *in, GLOBAL float *out, int n) {
  if (GID < n && GID_Y < n)
    ((GLOBAL Cell *)out)[GID_Y * n + GID] = relaxed((GLOBAL const Cell *)in, n, GID, GID_Y);
}
#endif

#if HOST
int main() {
  int n = 1000;
  Array<float> in(9 * n * n, uniform), out(9 * n * n);
  timed(
      [&] { LAUNCH(lattice, dim3(blocks_for(n, 32), blocks_for(n, 4)), dim3(32, 4), in, out, n); });
  expect(
      out, [&](int i) { return relaxed((Cell *)&in[0], n, i / 9 % n, i / 9 / n).f[i % 9]; }, 1e-5);
}
#endif
