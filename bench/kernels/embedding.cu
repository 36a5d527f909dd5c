// Copies the rows of a table that tokens name, and adds their places'.
#include "../driver/bench.h"

#if DEVICE
KERNEL embedding(GLOBAL const int *tokens, GLOBAL const float *table, GLOBAL const float *places,
                 GLOBAL float *out, int width, int n) {
  if (GID >= n) return;
  int row = GID / width, column = GID % width;
  out[GID] = table[tokens[row] * width + column] + places[row % 1024 * width + column];
}
#endif

#if HOST
int main() {
  int width = 768, rows = 8192, words = 5000, n = rows * width;
  Array<int> tokens(rows, below(words));
  Array<float> table(words * width, uniform), places(1024 * width, uniform), out(n);
  timed([&] { LAUNCH(embedding, blocks_for(n, 256), 256, tokens, table, places, out, width, n); });
  expect(out, [&](int i) {
    return table[tokens[i / width] * width + i % width] +
           places[i / width % 1024 * width + i % width];
  });
}
#endif
