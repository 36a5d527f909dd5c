// The edit distance of many pairs of words, with a row in a local array.
#include "../driver/bench.h"

#define WORD 24
BOTH int distance_of(GLOBAL const char *a, GLOBAL const char *b) {
  int row[WORD + 1];
  for (int j = 0; j <= WORD; j++) row[j] = j;
  for (int i = 1; i <= WORD; i++) {
    int diagonal = row[0];
    row[0] = i;
    for (int j = 1; j <= WORD; j++) {
      int best = diagonal + (a[i - 1] != b[j - 1]),
          shorter = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
      diagonal = row[j];
      row[j] = shorter < best ? shorter : best;
    }
  }
  return row[WORD];
}

#if DEVICE
KERNEL edit_distance(GLOBAL const char *a, GLOBAL const char *b, GLOBAL int *out) {
  out[GID] = distance_of(a + GID * WORD, b + GID * WORD);
}
#endif

#if HOST
int main() {
  int n = 1 << 17;
  Array<char> a(n * WORD, below(4)), b(n * WORD, below(4));
  Array<int> out(n);
  timed([&] { LAUNCH(edit_distance, n / 128, 128, a, b, out); });
  expect(out, [&](int i) { return distance_of(&a[i * WORD], &b[i * WORD]); });
}
#endif
