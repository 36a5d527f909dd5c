// Turns an image about its centre: each pixel gathers four and blends them.
#include "../driver/bench.h"

BOTH float turned(GLOBAL const float *image, int n, int x, int y, float cosine, float sine) {
  float dx = x - n / 2.0f, dy = y - n / 2.0f;
  float u = cosine * dx - sine * dy + n / 2.0f, v = sine * dx + cosine * dy + n / 2.0f;
  if (u < 0 || v < 0 || u >= n - 1 || v >= n - 1) return 0;
  int i = (int)u, j = (int)v;
  float s = u - i, t = v - j;
  return (1 - t) * ((1 - s) * image[j * n + i] + s * image[j * n + i + 1]) +
         t * ((1 - s) * image[(j + 1) * n + i] + s * image[(j + 1) * n + i + 1]);
}

#if DEVICE
KERNEL rotate_image(GLOBAL const float *in, GLOBAL float *out, int n, float cosine, float sine) {
  int x = GID, y = GID_Y;
  if (x < n && y < n) out[y * n + x] = turned(in, n, x, y, cosine, sine);
}
#endif

#if HOST
int main() {
  int n = 2500;
  float cosine = cosf(0.5f), sine = sinf(0.5f);
  Array<float> in(n * n, uniform), out(n * n);
  timed([&] {
    LAUNCH(rotate_image, dim3(blocks_for(n, 16), blocks_for(n, 16)), dim3(16, 16), in, out, n,
           cosine, sine);
  });
  expect(
      out, [&](int i) { return turned(&in[0], n, i % n, i / n, cosine, sine); }, 1e-3);
}
#endif
