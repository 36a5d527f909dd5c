// Scores the alignment of two sequences, with a launch for each antidiagonal.
#include "../driver/bench.h"

BOTH void score(GLOBAL int *s, GLOBAL const char *a, GLOBAL const char *b, int n, int i, int j) {
  int best = s[(i - 1) * n + j - 1] + (a[i] == b[j] ? 2 : -1), up = s[(i - 1) * n + j] - 1,
      left = s[i * n + j - 1] - 1;
  if (up > best) best = up;
  if (left > best) best = left;
  s[i * n + j] = best > 0 ? best : 0;
}

#if DEVICE
KERNEL antidiagonal(GLOBAL int *s, GLOBAL const char *a, GLOBAL const char *b, int n, int d) {
  int i = GID + 1, j = d - i;
  if (i < n && j >= 1 && j < n) score(s, a, b, n, i, j);
}
#endif

#if HOST
int main() {
  int n = 1500;
  Array<int> s(n * n);
  Array<char> a(n, below(4)), b(n, below(4));
  timed([&] {
    for (int d = 2; d < 2 * n - 1; d++)
      LAUNCH(antidiagonal, blocks_for(n, 128), 128, s, a, b, n, d);
  });
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++) score(&s[0], &a[0], &b[0], n, i, j);
  expect(s, [&](int i) { return s[i]; });
}
#endif
