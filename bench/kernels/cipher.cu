// A Feistel cipher, in place, on pairs of words.
#include "../driver/bench.h"

BOTH void encipher(GLOBAL unsigned *pair, GLOBAL const unsigned *key) {
  unsigned a = pair[0], b = pair[1], sum = 0;
  for (int round = 0; round < 32; round++) {
    a += ((b << 4 ^ b >> 5) + b) ^ (sum + key[sum & 3]);
    sum += 0x9e3779b9u;
    b += ((a << 4 ^ a >> 5) + a) ^ (sum + key[sum >> 11 & 3]);
  }
  pair[0] = a, pair[1] = b;
}

#if DEVICE
KERNEL cipher(GLOBAL unsigned *data, GLOBAL const unsigned *key, int n) {
  if (GID < n) encipher(data + 2 * GID, key);
}
#endif

#if HOST
int main() {
  int n = 2000000;
  Array<unsigned> data(2 * n, below(1 << 30)), key(4, below(1 << 30));
  timed([&] { LAUNCH(cipher, blocks_for(n, 128), 128, data, key, n); });
  for (int i = 0; i < n; i++) encipher(&data[2 * i], &key[0]);
  expect(data, [&](int i) { return data[i]; });
}
#endif
