// A checksum of each record, by a table in shared memory.
#include "../driver/bench.h"

#define RECORD 64

#if DEVICE
KERNEL checksum(GLOBAL const unsigned *table, GLOBAL const unsigned char *data,
                GLOBAL unsigned *out) {
  __shared__ unsigned near[256];
  near[TID] = table[TID];
  __syncthreads();
  unsigned sum = ~0u;
  for (int k = 0; k < RECORD; k++) sum = near[(sum ^ data[GID * RECORD + k]) & 255] ^ sum >> 8;
  out[GID] = sum;
}
#endif

#if HOST
int main() {
  int n = 1 << 18;
  Array<unsigned> table(256, [](int) { return random_bits(); }), out(n);
  Array<unsigned char> data(n * RECORD, below(256));
  timed([&] { LAUNCH(checksum, n / 256, 256, table, data, out); });
  expect(out, [&](int i) {
    unsigned sum = ~0u;
    for (int k = 0; k < RECORD; k++) sum = table[(sum ^ data[i * RECORD + k]) & 255] ^ sum >> 8;
    return sum;
  });
}
#endif
