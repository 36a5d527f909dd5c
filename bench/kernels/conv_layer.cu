// A convolution layer, whose threads find their coordinates by division.
#include "../driver/bench.h"

BOTH float activation(GLOBAL const float *in, GLOBAL const float *weights, int channels, int size,
                      int k, int i) {
  int side = size - k + 1, x = i % side, y = i / side % side, map = i / (side * side);
  float sum = 0;
  for (int c = 0; c < channels; c++)
    for (int p = 0; p < k; p++)
      for (int q = 0; q < k; q++)
        sum +=
            in[(c * size + y + p) * size + x + q] * weights[((map * channels + c) * k + p) * k + q];
  return fmaxf(sum, 0.0f);
}

#if DEVICE
KERNEL conv_layer(GLOBAL const float *in, GLOBAL const float *weights, GLOBAL float *out,
                  int channels, int size, int k, int n) {
  if (GID < n) out[GID] = activation(in, weights, channels, size, k, GID);
}
#endif

#if HOST
int main() {
  int channels = 16, size = 86, k = 5, maps = 16, n = maps * 82 * 82;
  Array<float> in(channels * size * size, below(8)), weights(maps * channels * k * k, below(8)),
      out(n);
  timed(
      [&] { LAUNCH(conv_layer, blocks_for(n, 256), 256, in, weights, out, channels, size, k, n); });
  expect(out, [&](int i) { return activation(&in[0], &weights[0], channels, size, k, i); });
}
#endif
