// Each thread follows a decision tree down to a leaf.
#include "../driver/bench.h"

#define NODES 65535
BOTH int leaf_of(GLOBAL const int *feature, GLOBAL const float *limit, GLOBAL const float *sample) {
  int node = 0;
  while (node < NODES) node = 2 * node + 1 + (sample[feature[node]] > limit[node]);
  return node;
}

#if DEVICE
KERNEL tree_walk(GLOBAL const int *feature, GLOBAL const float *limit, GLOBAL const float *samples,
                 GLOBAL int *out) {
  out[GID] = leaf_of(feature, limit, samples + 8 * GID);
}
#endif

#if HOST
int main() {
  int n = 1 << 19;
  Array<int> feature(NODES, below(8)), out(n);
  Array<float> limit(NODES, uniform), samples(8 * n, uniform);
  timed([&] { LAUNCH(tree_walk, n / 256, 256, feature, limit, samples, out); });
  expect(out, [&](int i) { return leaf_of(&feature[0], &limit[0], &samples[8 * i]); });
}
#endif
