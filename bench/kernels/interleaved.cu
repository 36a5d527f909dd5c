// The first reduction of the textbooks, whose working threads are chosen by a remainder.
#include "../driver/bench.h"

#if DEVICE
KERNEL interleaved(GLOBAL const int *in, GLOBAL int *out) {
  __shared__ int part[512];
  part[TID] = in[GID];
  __syncthreads();
  for (int s = 1; s < BLOCK_SIZE; s *= 2) {
    if (TID % (2 * s) == 0) part[TID] += part[TID + s];
    __syncthreads();
  }
  if (TID == 0) out[BID] = part[0];
}
#endif

#if HOST
int main() {
  int n = 1 << 22;
  Array<int> in(n, below(100)), out(n / 512);
  timed([&] { LAUNCH(interleaved, n / 512, 512, in, out); });
  expect(out, [&](int b) {
    int sum = 0;
    for (int i = 0; i < 512; i++) sum += in[512 * b + i];
    return sum;
  });
}
#endif
