// Every body pulls on every other, a tile at a time.
#include "../driver/bench.h"

#if DEVICE
KERNEL nbody(GLOBAL const float *a, GLOBAL float *out, int n) {
  __shared__ float tile[256][3];
  float x = a[3 * GID], y = a[3 * GID + 1], z = a[3 * GID + 2], pull = 0;
  for (int first = 0; first < n; first += 256) {
    for (int k = 0; k < 3; k++) tile[TID][k] = a[3 * (first + TID) + k];
    __syncthreads();
    for (int j = 0; j < 256; j++) {
      float dx = tile[j][0] - x, dy = tile[j][1] - y, dz = tile[j][2] - z;
      float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
      pull += (dx + dy + dz + 3) * inverse * inverse * inverse;
    }
    __syncthreads();
  }
  out[GID] = pull;
}
#endif

#if HOST
int main() {
  int n = 1 << 13;
  Array<float> a(3 * n, uniform), out(n);
  timed([&] { LAUNCH(nbody, n / 256, 256, a, out, n); });
  expect(
      out,
      [&](int i) {
        double pull = 0;
        for (int j = 0; j < n; j++) {
          double dx = a[3 * j] - a[3 * i], dy = a[3 * j + 1] - a[3 * i + 1],
                 dz = a[3 * j + 2] - a[3 * i + 2];
          double square = dx * dx + dy * dy + dz * dz + 0.01;
          pull += (dx + dy + dz + 3) / (square * sqrt(square));
        }
        return pull;
      },
      1e-4);
}
#endif
