// A histogram of 4096 bins, by atomics straight into global memory.
#include "../driver/bench.h"

#if DEVICE
KERNEL count_keys(GLOBAL const int *keys, GLOBAL int *counts, int n) {
  for (int i = GID; i < n; i += GRID_SIZE) atomicAdd(&counts[keys[i]], 1);
}
#endif

#if HOST
int main() {
  int n = 3000000;
  Array<int> keys(n, below(4096)), counts(4096);
  timed([&] { LAUNCH(count_keys, 120, 256, keys, counts, n); });
  for (int i = 0; i < n; i++) counts[keys[i]]++;
  expect(counts, [&](int i) { return counts[i]; });
}
#endif
