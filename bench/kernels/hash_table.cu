// Inserts keys by a 64-bit hash, linear probing and compare-and-swap.
#include "../driver/bench.h"

BOTH int first_slot(unsigned long key, int slots) {
  key = (key ^ key >> 30) * 0xbf58476d1ce4e5b9ul;
  key = (key ^ key >> 27) * 0x94d049bb133111ebul;
  return (key ^ key >> 31) % slots;
}

#if DEVICE
KERNEL hash_table(GLOBAL const int *keys, int n, GLOBAL int *table, int slots) {
  int i = GID;
  if (i >= n) return;
  for (int slot = first_slot(keys[i], slots);; slot = (slot + 1) % slots) {
    int old = atomicCAS(&table[slot], 0, keys[i]);
    if (old == 0 || old == keys[i]) return;
  }
}
#endif

#if HOST
int main() {
  int n = 1000000, slots = 2000003;
  Array<int> keys(n, [](int) { return random_bits() >> 1 | 1; }), table(slots);
  timed([&] { LAUNCH(hash_table, blocks_for(n, 256), 256, keys, n, table, slots); });
  table.fetch();
  for (int i = 0; i < n; i += 13)
    for (int slot = first_slot(keys[i], slots); table[slot] != keys[i]; slot = (slot + 1) % slots)
      require(table[slot] != 0, "a key is not in the table");
}
#endif
