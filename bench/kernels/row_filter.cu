// A filter along the rows of an image, through a shared tile with an apron.
#include "../driver/bench.h"

#define RADIUS 8

#if DEVICE
KERNEL row_filter(GLOBAL const float *in, GLOBAL const float *weights, GLOBAL float *out,
                  int width) {
  __shared__ float tile[128 + 2 * RADIUS];
  for (int k = TID; k < 128 + 2 * RADIUS; k += BLOCK_SIZE) {
    int x = BID * 128 + k - RADIUS;
    tile[k] = x >= 0 && x < width ? in[GID_Y * width + x] : 0;
  }
  __syncthreads();
  float sum = 0;
  for (int k = 0; k <= 2 * RADIUS; k++) sum += weights[k] * tile[TID + k];
  out[GID_Y * width + GID] = sum;
}
#endif

#if HOST
int main() {
  int width = 3072;
  Array<float> in(width * width, below(16)), weights(2 * RADIUS + 1, below(8)), out(width * width);
  timed([&] { LAUNCH(row_filter, dim3(width / 128, width), 128, in, weights, out, width); });
  expect(out, [&](int i) {
    float sum = 0;
    for (int k = -RADIUS; k <= RADIUS; k++)
      if (i % width + k >= 0 && i % width + k < width) sum += weights[k + RADIUS] * in[i + k];
    return sum;
  });
}
#endif
