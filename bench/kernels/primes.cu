// Tests numbers by trial division, and counts the primes with one counter.
#include "../driver/bench.h"

BOTH int is_prime(int n) {
  for (int d = 2; d * d <= n; d++)
    if (n % d == 0) return 0;
  return n > 1;
}

#if DEVICE
KERNEL primes(GLOBAL const int *numbers, int n, GLOBAL int *count) {
  if (GID < n && is_prime(numbers[GID])) atomicAdd(count, 1);
}
#endif

#if HOST
int main() {
  int n = 100000;
  Array<int> numbers(n, below(1000000)), count(1);
  timed([&] { LAUNCH(primes, blocks_for(n, 256), 256, numbers, n, count); });
  for (int i = 0; i < n; i++) count[0] += is_prime(numbers[i]);
  expect(count, [&](int) { return count[0]; });
}
#endif
