// Each block adds up 256 elements with a tree in shared memory.
#include "../driver/bench.h"

#if DEVICE
KERNEL reduce(int n, GLOBAL const int *in, GLOBAL int *partial) {
  __shared__ int sums[256];
  int t = TID, i = GID;
  sums[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (int stride = BLOCK_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) sums[t] += sums[t + stride];
    __syncthreads();
  }
  if (t == 0) partial[BID] = sums[0];
}
#endif

#if HOST
int main() {
  int n = 1 << 24;
  Array<int> in(n, below(256)), partial(n / 256);
  timed([&] { LAUNCH(reduce, n / 256, 256, n, in, partial); });
  expect(partial, [&](int block) {
    int sum = 0;
    for (int t = 0; t < 256; t++) sum += in[block * 256 + t];
    return sum;
  });
}
#endif
