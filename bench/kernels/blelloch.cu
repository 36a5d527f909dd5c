// Each block's exclusive scan of 512 values, up a tree in shared memory and down again.
#include "../driver/bench.h"

#if DEVICE
KERNEL blelloch(GLOBAL int *data) {
  __shared__ int tree[512];
  int t = TID, offset = 1;
  tree[2 * t] = data[2 * GID], tree[2 * t + 1] = data[2 * GID + 1];
  for (int d = 256; d > 0; d >>= 1, offset *= 2) {
    __syncthreads();
    if (t < d) tree[offset * (2 * t + 2) - 1] += tree[offset * (2 * t + 1) - 1];
  }
  if (t == 0) tree[511] = 0;
  for (int d = 1; d < 512; d *= 2) {
    offset >>= 1;
    __syncthreads();
    if (t < d) {
      int left = offset * (2 * t + 1) - 1, right = left + offset, kept = tree[left];
      tree[left] = tree[right], tree[right] += kept;
    }
  }
  __syncthreads();
  data[2 * GID] = tree[2 * t], data[2 * GID + 1] = tree[2 * t + 1];
}
#endif

#if HOST
int main() {
  int n = 1 << 22;
  Array<int> data(n, below(100));
  timed([&] { LAUNCH(blelloch, n / 512, 256, data); });
  expect(data, [&](int i) {
    int sum = 0;
    for (int k = i / 512 * 512; k < i; k++) sum += data[k];
    return sum;
  });
}
#endif
