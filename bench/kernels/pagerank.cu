// Each vertex adds a share of its rank to those that it links to.
#include "../driver/bench.h"

#define LINKS 8

#if DEVICE
KERNEL pagerank(GLOBAL const int *links, GLOBAL const float *rank, GLOBAL float *next, int n) {
  if (GID >= n) return;
  for (int k = 0; k < LINKS; k++)
    ADD_FLOAT_GLOBAL(&next[links[GID * LINKS + k]], rank[GID] / LINKS);
}
#endif

#if HOST
int main() {
  int n = 250000;
  Array<int> links(n * LINKS, below(n));
  Array<float> rank(n, below(64)), next(n);
  timed([&] { LAUNCH(pagerank, blocks_for(n, 256), 256, links, rank, next, n); });
  for (int i = 0; i < n * LINKS; i++) next[links[i]] += rank[i / LINKS] / LINKS;
  expect(next, [&](int i) { return next[i]; });
}
#endif
