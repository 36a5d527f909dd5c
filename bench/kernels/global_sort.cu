// The last steps of a bitonic sort in global memory, with a launch for each.
#include "../driver/bench.h"

BOTH void order_pair(GLOBAL float *x, int i, int j, int k) {
  int other = i ^ j;
  if (other > i && (x[i] > x[other]) == ((i & k) == 0)) {
    float first = x[i];
    x[i] = x[other], x[other] = first;
  }
}

#if DEVICE
KERNEL sort_step(GLOBAL float *x, int j, int k) { order_pair(x, GID, j, k); }
#endif

#if HOST
int main() {
  int n = 1 << 17;
  Array<float> x(n, uniform);
  timed([&] {
    for (int k = 2; k <= n; k *= 2)
      for (int j = k / 2; j; j /= 2) LAUNCH(sort_step, n / 256, 256, x, j, k);
  });
  sort(&x[0], n);
  expect(x, [&](int i) { return x[i]; });
}
#endif
