// Merges two sorted arrays: each thread finds its share by bisection, and merges that.
#include "../driver/bench.h"

#define SHARE 16

#if DEVICE
KERNEL merge(GLOBAL const int *a, GLOBAL const int *b, GLOBAL int *out, int n) {
  int first = GID * SHARE, low = first > n ? first - n : 0, high = first < n ? first : n;
  while (low < high) {
    int middle = (low + high) / 2;
    if (a[middle] <= b[first - middle - 1])
      low = middle + 1;
    else
      high = middle;
  }
  for (int i = low, j = first - low, k = first; k < first + SHARE; k++)
    out[k] = j >= n || (i < n && a[i] <= b[j]) ? a[i++] : b[j++];
}
#endif

#if HOST
int main() {
  int n = 1 << 21;
  auto rising = [](int i) { return 8 * i + below(8)(i); };
  Array<int> a(n, rising), b(n, rising), out(2 * n);
  timed([&] { LAUNCH(merge, 2 * n / SHARE / 128, 128, a, b, out, n); });
  expect(out, [&](int k) { return k % 2 ? fmax(a[k / 2], b[k / 2]) : fmin(a[k / 2], b[k / 2]); });
}
#endif
