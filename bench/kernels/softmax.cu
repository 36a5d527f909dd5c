// A block for each row of 1024.
#include "../driver/bench.h"

#if DEVICE
KERNEL softmax(GLOBAL const float *a, GLOBAL float *out) {
  __shared__ float part[256];
  float sum = 0;
  for (int i = TID; i < 1024; i += 256) sum += expf(a[BID * 1024 + i]);
  part[TID] = sum;
  __syncthreads();
  for (int step = 128; step; step /= 2) {
    if (TID < step) part[TID] += part[TID + step];
    __syncthreads();
  }
  for (int i = TID; i < 1024; i += 256) out[BID * 1024 + i] = expf(a[BID * 1024 + i]) / part[0] * i;
}
#endif

#if HOST
int main() {
  int rows = 1 << 13;
  Array<float> a(rows * 1024, uniform), out(rows * 1024);
  timed([&] { LAUNCH(softmax, rows, 256, a, out); });
  expect(
      out,
      [&](int i) {
        double sum = 0;
        for (int k = 0; k < 1024; k++) sum += expf(a[i / 1024 * 1024 + k]);
        return expf(a[i]) / sum * (i % 1024);
      },
      1e-5);
}
#endif
