// Moves each value to the place that a permutation names.
#include "../driver/bench.h"

#if DEVICE
KERNEL scatter(GLOBAL const float *in, GLOBAL const int *place, GLOBAL float *out, int n) {
  int i = GID;
  if (i < n) out[place[i]] = in[i];
}
#endif

#if HOST
int main() {
  int n = 4000000;
  Array<float> in(n, uniform), out(n);
  // Any n of these in a row are a permutation, since the factor is prime.
  Array<int> place(n, [&](int i) { return i * 2654435761ul % n; });
  timed([&] { LAUNCH(scatter, blocks_for(n, 1024), 1024, in, place, out, n); });
  for (int i = 0; i < n; i++) out[place[i]] = in[i];
  expect(out, [&](int i) { return out[i]; });
}
#endif
