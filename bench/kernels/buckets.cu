// Sorts keys into buckets, each thread drawing its place from a counter.
#include "../driver/bench.h"

#define BUCKETS 1024
#define ROOM 2560

#if DEVICE
KERNEL buckets(GLOBAL const int *keys, GLOBAL int *counts, GLOBAL int *out, int n) {
  if (GID >= n) return;
  int bucket = keys[GID] % BUCKETS;
  out[bucket * ROOM + atomicAdd(&counts[bucket], 1)] = keys[GID];
}
#endif

#if HOST
int main() {
  int n = 2000000;
  Array<int> keys(n, below(1 << 30)), counts(BUCKETS), out(BUCKETS * ROOM);
  timed([&] { LAUNCH(buckets, blocks_for(n, 256), 256, keys, counts, out, n); });
  out.fetch();
  long missing = 0;
  for (int i = 0; i < n; i++) missing += keys[i];
  for (int i = 0; i < BUCKETS * ROOM; i++) missing -= out[i] % BUCKETS == i / ROOM ? out[i] : 0;
  require(!missing, "a key is not in its bucket");
}
#endif
