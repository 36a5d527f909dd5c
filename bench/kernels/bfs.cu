// Breadth-first search with a launch for each level. Several threads may mark one vertex.
#include "../driver/bench.h"

#define DEGREE 6
BOTH void visit(GLOBAL const int *edges, GLOBAL const char *frontier, GLOBAL char *next,
                GLOBAL const int *level, int v) {
  if (!frontier[v]) return;
  for (int e = v * DEGREE; e < (v + 1) * DEGREE; e++)
    if (!level[edges[e]]) next[edges[e]] = 1;
}
BOTH void advance(GLOBAL char *frontier, GLOBAL char *next, GLOBAL int *level, int v, int now) {
  frontier[v] = next[v] || (now == 1 && v == 0);
  if (frontier[v]) level[v] = now, next[v] = 0;
}

#if DEVICE
KERNEL expand(GLOBAL const int *edges, GLOBAL const char *frontier, GLOBAL char *next,
              GLOBAL const int *level, int n) {
  if (GID < n) visit(edges, frontier, next, level, GID);
}
KERNEL settle(GLOBAL char *frontier, GLOBAL char *next, GLOBAL int *level, int n, int now) {
  if (GID < n) advance(frontier, next, level, GID, now);
}
#endif

#if HOST
int main() {
  int n = 500000, levels = 13;
  Array<int> edges(n * DEGREE, below(n)), level(n);
  Array<char> frontier(n), next(n);
  timed([&] {
    for (int now = 1; now <= levels; now++) {
      LAUNCH(settle, blocks_for(n, 512), 512, frontier, next, level, n, now);
      LAUNCH(expand, blocks_for(n, 512), 512, edges, frontier, next, level, n);
    }
  });
  for (int now = 1; now <= levels; now++) {
    for (int v = 0; v < n; v++) advance(&frontier[0], &next[0], &level[0], v, now);
    for (int v = 0; v < n; v++) visit(&edges[0], &frontier[0], &next[0], &level[0], v);
  }
  expect(level, [&](int v) { return level[v]; });
}
#endif
