// A dot product: a grid-stride loop, a tree in each block, and an atomic sum of floats.
#include "../driver/bench.h"

#if DEVICE
KERNEL dot_product(GLOBAL const float *a, GLOBAL const float *b, GLOBAL float *result, int n) {
  __shared__ float cache[128];
  float sum = 0;
  for (int i = GID; i < n; i += GRID_SIZE) sum += a[i] * b[i];
  cache[TID] = sum;
  __syncthreads();
  for (int i = BLOCK_SIZE / 2; i != 0; i /= 2) {
    if (TID < i) cache[TID] += cache[TID + i];
    __syncthreads();
  }
  if (TID == 0) ADD_FLOAT_GLOBAL(result, cache[0]);
}
#endif

#if HOST
int main() {
  int n = 16000000;
  Array<float> a(n, uniform), b(n, uniform), result(1);
  timed([&] { LAUNCH(dot_product, 1000, 128, a, b, result, n); });
  double sum = 0;
  for (int i = 0; i < n; i++) sum += a[i] * b[i];
  expect(
      result, [&](int) { return sum; }, 1e-5);
}
#endif
