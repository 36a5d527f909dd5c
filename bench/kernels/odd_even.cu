// Sorts each block's values in shared memory, by swapping neighbours.
#include "../driver/bench.h"

#if DEVICE
KERNEL odd_even(GLOBAL int *values) {
  __shared__ int tile[128];
  tile[TID] = values[BID * 128 + TID], tile[TID + 64] = values[BID * 128 + TID + 64];
  for (int phase = 0; phase < 128; phase++) {
    __syncthreads();
    int i = 2 * TID + phase % 2;
    if (i + 1 < 128 && tile[i] > tile[i + 1]) {
      int first = tile[i];
      tile[i] = tile[i + 1], tile[i + 1] = first;
    }
  }
  __syncthreads();
  values[BID * 128 + TID] = tile[TID], values[BID * 128 + TID + 64] = tile[TID + 64];
}
#endif

#if HOST
int main() {
  int n = 1 << 18;
  Array<int> values(n, below(100000));
  timed([&] { LAUNCH(odd_even, n / 128, 64, values); });
  expect(values, [&](int i) { return sort(&values[i / 128 * 128], 128)[i % 128]; });
}
#endif
