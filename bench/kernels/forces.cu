// Sums the forces of each particle's listed neighbours.
#include "../driver/bench.h"

#define NEIGHBOURS 32
BOTH float pull(float dx, float dy, float dz) {
  float inverse = 1 / (dx * dx + dy * dy + dz * dz + 0.5f), sixth = inverse * inverse * inverse;
  return dx * inverse * sixth * (2 * sixth - 1);
}
BOTH float force_on(GLOBAL const float *p, GLOBAL const int *near, int n, int i) {
  float sum = 0;
  for (int k = 0; k < NEIGHBOURS; k++) {
    int j = near[k * n + i];
    sum += pull(p[3 * i] - p[3 * j], p[3 * i + 1] - p[3 * j + 1], p[3 * i + 2] - p[3 * j + 2]);
  }
  return sum;
}

#if DEVICE
KERNEL forces(GLOBAL const float *p, GLOBAL const int *near, GLOBAL float *out, int n) {
  if (GID < n) out[GID] = force_on(p, near, n, GID);
}
#endif

#if HOST
int main() {
  int n = 150000;
  Array<float> p(3 * n, uniform), out(n);
  Array<int> near(NEIGHBOURS * n, below(n));
  timed([&] { LAUNCH(forces, blocks_for(n, 192), 192, p, near, out, n); });
  expect(
      out, [&](int i) { return force_on(&p[0], &near[0], n, i); }, 1e-3);
}
#endif
