// Ten steps of the Game of Life on a board that wraps around: a byte and a thread for each cell.
#include "../driver/bench.h"

BOTH int next_state(int n, GLOBAL const unsigned char *in, int x, int y) {
  int left = (x + n - 1) % n, right = (x + 1) % n;
  int up = (y + n - 1) % n, down = (y + 1) % n;
  int neighbors = in[up * n + left] + in[up * n + x] + in[up * n + right] + in[y * n + left] +
                  in[y * n + right] + in[down * n + left] + in[down * n + x] + in[down * n + right];
  return neighbors == 3 || (neighbors == 2 && in[y * n + x]);
}

#if DEVICE
KERNEL life(int n, GLOBAL const unsigned char *in, GLOBAL unsigned char *out) {
  int x = GID, y = GID_Y;
  if (x >= n || y >= n) return;
  out[y * n + x] = next_state(n, in, x, y);
}
#endif

#if HOST
int main() {
  const int n = 1024;
  Array<unsigned char> even(n * n, [](int i) { return uniform(i) < 0.33f; }), odd(n * n);
  timed([&] {
    for (int step = 0; step < 10; step++)
      LAUNCH(life, dim3(n / 16, n / 16), dim3(16, 16), n, step % 2 ? odd : even,
             step % 2 ? even : odd);
  });
  for (int step = 0; step < 10; step++) {
    unsigned char *from = &(step % 2 ? odd : even)[0], *to = &(step % 2 ? even : odd)[0];
    for (int i = 0; i < n * n; i++) to[i] = next_state(n, from, i % n, i / n);
  }
  expect(even, [&](int i) { return even[i]; });
}
#endif
