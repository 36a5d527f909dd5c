// A binary search of a sorted table for each key.
#include "../driver/bench.h"

BOTH int find(GLOBAL const int *table, int size, int key) {
  int low = 0, high = size - 1;
  while (low <= high) {
    int middle = low + (high - low) / 2;
    if (table[middle] == key) return middle;
    if (table[middle] < key)
      low = middle + 1;
    else
      high = middle - 1;
  }
  return -1;
}

#if DEVICE
KERNEL search(GLOBAL const int *table, int size, GLOBAL const int *keys, GLOBAL int *found, int n) {
  int i = GID;
  if (i < n) found[i] = find(table, size, keys[i]);
}
#endif

#if HOST
int main() {
  int size = 1000000, n = 500000;
  Array<int> table(size, [](int i) { return 3 * i + below(3)(i); }), keys(n, below(3 * size)),
      found(n);
  timed([&] { LAUNCH(search, blocks_for(n, 256), 256, table, size, keys, found, n); });
  expect(found, [&](int i) { return find(&table[0], size, keys[i]); });
}
#endif
