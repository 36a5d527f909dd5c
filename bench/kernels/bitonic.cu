// Each block sorts its 256 numbers.
#include "../driver/bench.h"

#if DEVICE
KERNEL bitonic(GLOBAL const float *a, GLOBAL float *out) {
  __shared__ float keys[256];
  keys[TID] = a[GID];
  __syncthreads();
  for (int k = 2; k <= 256; k *= 2)
    for (int j = k / 2; j; j /= 2) {
      int other = TID ^ j;
      if (other > TID && (keys[TID] > keys[other]) == !(TID & k)) {
        float kept = keys[TID];
        keys[TID] = keys[other], keys[other] = kept;
      }
      __syncthreads();
    }
  out[GID] = keys[TID] * TID;
}
#endif

#if HOST
int main() {
  int n = 1 << 20;
  Array<float> a(n, uniform), out(n);
  timed([&] { LAUNCH(bitonic, n / 256, 256, a, out); });
  expect(out, [&](int i) { return sort(&a[i / 256 * 256], 256)[i % 256] * (i % 256); });
}
#endif
