// The length of each number's Collatz sequence: a loop of 64-bit steps that the data ends.
#include "../driver/bench.h"

BOTH int steps_from(unsigned long value) {
  int steps = 0;
  for (; value > 1; steps++) value = value % 2 ? 3 * value + 1 : value / 2;
  return steps;
}

#if DEVICE
KERNEL collatz(GLOBAL const int *starts, GLOBAL int *steps, int n) {
  for (int i = GID; i < n; i += GRID_SIZE) steps[i] = steps_from(starts[i]);
}
#endif

#if HOST
int main() {
  int n = 500000;
  Array<int> starts(n, below(10000000)), steps(n);
  timed([&] { LAUNCH(collatz, 264, 192, starts, steps, n); });
  expect(steps, [&](int i) { return steps_from(starts[i]); });
}
#endif
