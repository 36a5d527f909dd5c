// An optimizer's step, which updates three arrays in place.
#include "../driver/bench.h"

BOTH void descend(GLOBAL float *w, GLOBAL float *m, GLOBAL float *v, float g) {
  *m = 0.9f * *m + 0.1f * g;
  *v = 0.999f * *v + 0.001f * g * g;
  *w -= 0.01f * *m / (sqrtf(*v) + 1e-3f);
}

#if DEVICE
KERNEL adam(GLOBAL float *w, GLOBAL float *m, GLOBAL float *v, GLOBAL const float *g, int n) {
  for (int i = GID; i < n; i += GRID_SIZE) descend(w + i, m + i, v + i, g[i]);
}
#endif

#if HOST
int main() {
  int n = 5000000;
  Array<float> w(n, uniform), m(n, uniform), v(n, uniform), g(n, uniform);
  timed([&] { LAUNCH(adam, 1056, 256, w, m, v, g, n); });
  expect(
      w, [&](int i) { return descend(&w[i], &m[i], &v[i], g[i]), w[i]; }, 1e-5);
}
#endif
