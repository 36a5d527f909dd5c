// All shortest paths, in place, with a launch for each vertex.
#include "../driver/bench.h"

BOTH void shorten(GLOBAL int *distance, int n, int i, int j, int k) {
  int through = distance[i * n + k] + distance[k * n + j];
  if (through < distance[i * n + j]) distance[i * n + j] = through;
}

#if DEVICE
KERNEL floyd(GLOBAL int *distance, int n, int k) {
  if (GID < n && GID_Y < n) shorten(distance, n, GID_Y, GID, k);
}
#endif

#if HOST
int main() {
  int n = 420;
  Array<int> distance(n * n, below(1000));
  timed([&] {
    for (int k = 0; k < n; k++)
      LAUNCH(floyd, dim3(blocks_for(n, 16), blocks_for(n, 16)), dim3(16, 16), distance, n, k);
  });
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++) shorten(&distance[0], n, i, j, k);
  expect(distance, [&](int i) { return distance[i]; });
}
#endif
