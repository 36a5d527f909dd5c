// Adds a bias and applies GELU, on arrays of halves.
#include "../driver/bench.h"
#include "../driver/half.h"

BOTH float gelu(float x) {
  return 0.5f * x * (1 + tanhf(0.7978846f * (x + 0.044715f * x * x * x)));
}

#if DEVICE
KERNEL half_gelu(GLOBAL const half *in, GLOBAL const half *bias, GLOBAL half *out, int channels,
                 int n) {
  int i = GID;
  if (i < n) vstore_half(gelu(vload_half(i, in) + vload_half(i % channels, bias)), i, out);
}
#endif

#if HOST
int main() {
  int channels = 768, n = 8192 * channels;
  auto centred = [](int i) { return 4 * uniform(i) - 2; };
  Array<_Float16> in(n, centred), bias(channels, centred), out(n);
  timed([&] { LAUNCH(half_gelu, n / 512, 512, in, bias, out, channels, n); });
  expect(
      out, [&](int i) { return gelu((float)in[i] + (float)bias[i % channels]); }, 1e-3);
}
#endif
