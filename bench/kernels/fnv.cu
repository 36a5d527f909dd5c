// The 64-bit FNV-1a hash of each line of text, a byte at a time.
#include "../driver/bench.h"

#define LINE 40

BOTH unsigned folded_hash(GLOBAL const unsigned char *text) {
  unsigned long hash = 14695981039346656037ul;
  for (int k = 0; k < LINE && text[k]; k++) hash = (hash ^ text[k]) * 1099511628211ul;
  return hash ^ hash >> 32;
}

#if DEVICE
KERNEL fnv(GLOBAL const unsigned char *text, GLOBAL unsigned *hashes, int n) {
  int i = GID;
  if (i < n) hashes[i] = folded_hash(text + i * LINE);
}
#endif

#if HOST
int main() {
  int n = 1000000;
  Array<unsigned char> text(n * LINE, below(96));
  Array<unsigned> hashes(n);
  timed([&] { LAUNCH(fnv, blocks_for(n, 100), 100, text, hashes, n); });
  expect(hashes, [&](int i) { return folded_hash(&text[i * LINE]); });
}
#endif
