// Keeps the multiples of three: a vote ranks a warp's lanes, and one atomic makes room.
#include "../driver/bench.h"
#include "../driver/warp.h"

#if DEVICE
WARP_KERNEL compact(GLOBAL const int *in, GLOBAL int *out, GLOBAL int *count) {
  WARP_SCRATCH;
  int value = in[GID], keep = value % 3 == 0, rank = warp_rank(keep), first = 0;
  if (TID % 32 == 31) first = atomicAdd(count, rank + keep);
  first = warp_last(first);
  if (keep) out[first + rank] = value;
}
#endif

#if HOST
int main() {
  int n = 1 << 22;
  Array<int> in(n, below(1000000)), out(n), count(1);
  timed([&] { LAUNCH(compact, n / 256, 256, in, out, count); });
  out.fetch();
  long kept = 0, difference = 0;
  for (int i = 0; i < n; i++)
    if (in[i] % 3 == 0) difference += in[i] - out[kept++];
  require(difference == 0, "the kept values have another sum");
  expect(count, [&](int) { return kept; });
}
#endif
