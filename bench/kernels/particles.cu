// Particles fall and bounce: float4 positions and velocities, updated in place.
#include "../driver/bench.h"

#if DEVICE
KERNEL particles(GLOBAL float4 *positions, GLOBAL float4 *velocities, float dt, int n) {
  int i = GID;
  if (i >= n) return;
  float4 p = positions[i], v = velocities[i];
  v.y -= 8 * dt;
  p.x += v.x * dt, p.y += v.y * dt, p.z += v.z * dt;
  if (p.y < 0) p.y = -p.y, v.y *= -0.5f;
  positions[i] = p, velocities[i] = v;
}
#endif

#if HOST
int main() {
  int n = 3000000;
  Array<float> p(4 * n, uniform), v(4 * n, uniform);
  timed([&] { LAUNCH(particles, blocks_for(n, 256), 256, p, v, 0.25f, n); });
  for (int i = 0; i < 4 * n; i += 4) {
    v[i + 1] -= 2;
    for (int k = 0; k < 3; k++) p[i + k] += v[i + k] / 4;
    if (p[i + 1] < 0) p[i + 1] *= -1, v[i + 1] /= -2;
  }
  expect(p, [&](int i) { return p[i]; });
  expect(v, [&](int i) { return v[i]; });
}
#endif
