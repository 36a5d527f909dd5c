// A step of k-means: each point joins its nearest centre, by float atomics in shared memory.
#include "../driver/bench.h"

#define CENTRES 12

BOTH int nearest(GLOBAL const float *centres, float x, float y) {
  int best = 0;
  float least = 1e30f;
  for (int c = 0; c < CENTRES; c++) {
    float dx = x - centres[2 * c], dy = y - centres[2 * c + 1], distance = dx * dx + dy * dy;
    if (distance < least) least = distance, best = c;
  }
  return best;
}

#if DEVICE
KERNEL kmeans(GLOBAL const float *x, GLOBAL const float *y, GLOBAL const float *centres,
              GLOBAL float *totals, int n) {
  __shared__ float sums[3 * CENTRES];
  if (TID < 3 * CENTRES) sums[TID] = 0;
  __syncthreads();
  int i = GID;
  if (i < n) {
    int c = nearest(centres, x[i], y[i]);
    ADD_FLOAT_SHARED(&sums[3 * c], x[i]);
    ADD_FLOAT_SHARED(&sums[3 * c + 1], y[i]);
    ADD_FLOAT_SHARED(&sums[3 * c + 2], 1.0f);
  }
  __syncthreads();
  if (TID < 3 * CENTRES) ADD_FLOAT_GLOBAL(&totals[TID], sums[TID]);
}
#endif

#if HOST
int main() {
  int n = 2000000;
  // Whole numbers, so that rounding cannot change which centre is nearest.
  Array<float> x(n, below(1000)), y(n, below(1000)), centres(2 * CENTRES, below(1000)),
      totals(3 * CENTRES);
  timed([&] { LAUNCH(kmeans, blocks_for(n, 512), 512, x, y, centres, totals, n); });
  double sums[CENTRES][3] = {};
  for (int i = 0; i < n; i++) {
    double *sum = sums[nearest(&centres[0], x[i], y[i])];
    sum[0] += x[i], sum[1] += y[i], sum[2]++;
  }
  expect(
      totals, [&](int i) { return sums[i / 3][i % 3]; }, 1e-4);
}
#endif
