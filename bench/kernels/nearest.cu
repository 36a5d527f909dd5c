// The distance to each point's eighth nearest neighbour, by insertion into a local array.
#include "../driver/bench.h"

#define K 8
BOTH float kth_distance(GLOBAL const float *points, int count, float x, float y) {
  float best[K];
  for (int k = 0; k < K; k++) best[k] = 1e30f;
  for (int p = 0; p < count; p++) {
    float dx = points[2 * p] - x, dy = points[2 * p + 1] - y, d = dx * dx + dy * dy;
    if (d >= best[K - 1]) continue;
    int k = K - 1;
    for (; k > 0 && best[k - 1] > d; k--) best[k] = best[k - 1];
    best[k] = d;
  }
  return best[K - 1];
}

#if DEVICE
KERNEL nearest(GLOBAL const float *points, int count, GLOBAL const float *queries,
               GLOBAL float *out) {
  out[GID] = kth_distance(points, count, queries[2 * GID], queries[2 * GID + 1]);
}
#endif

#if HOST
int main() {
  int n = 1 << 13, count = 2000;
  Array<float> points(2 * count, uniform), queries(2 * n, uniform), out(n);
  timed([&] { LAUNCH(nearest, n / 128, 128, points, count, queries, out); });
  expect(
      out,
      [&](int i) { return kth_distance(&points[0], count, queries[2 * i], queries[2 * i + 1]); },
      1e-6);
}
#endif
