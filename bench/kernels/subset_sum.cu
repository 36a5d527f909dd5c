// Counts the subsets with a given sum, by recursion. OpenCL has none, and keeps a stack.
#include "../driver/bench.h"

#define ITEMS 10

#if HOST
BOTH int ways(const int *weights, int left, int target) {
  if (target <= 0 || left == 0) return target == 0;
  return ways(weights, left - 1, target) + ways(weights, left - 1, target - weights[left - 1]);
}
#else
BOTH int ways(global const int *weights, int left, int target) {
  int lefts[ITEMS], targets[ITEMS], depth = 0, count = 0;
  for (;;) {
    for (; target > 0 && left > 0; target -= weights[left])
      lefts[depth] = --left, targets[depth++] = target;
    count += target == 0;
    if (depth-- == 0) return count;
    left = lefts[depth], target = targets[depth];
  }
}
#endif

#if DEVICE
KERNEL subset_sum(GLOBAL const int *weights, GLOBAL int *counts, int n) {
  int i = GID;
  if (i < n) counts[i] = ways(weights + i * ITEMS, ITEMS, 30);
}
#endif

#if HOST
int main() {
  int n = 20000;
  Array<int> weights(n * ITEMS, [](int i) { return 1 + below(20)(i); }), counts(n);
  timed([&] { LAUNCH(subset_sum, blocks_for(n, 64), 64, weights, counts, n); });
  expect(counts, [&](int i) { return ways(&weights[i * ITEMS], ITEMS, 30); });
}
#endif
