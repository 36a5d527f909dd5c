// A matrix product by 16x16 tiles in shared memory.
#include "../driver/bench.h"

#define TILE 16

#if DEVICE
KERNEL matmul(int n, GLOBAL const float *a, GLOBAL const float *b, GLOBAL float *c) {
  __shared__ float tile_a[TILE][TILE], tile_b[TILE][TILE];
  int tx = TID, ty = TID_Y, row = BID_Y * TILE + ty, col = BID * TILE + tx;
  float sum = 0.0f;
  for (int base = 0; base < n; base += TILE) {
    tile_a[ty][tx] = (row < n && base + tx < n) ? a[row * n + base + tx] : 0.0f;
    tile_b[ty][tx] = (base + ty < n && col < n) ? b[(base + ty) * n + col] : 0.0f;
    __syncthreads();
    for (int k = 0; k < TILE; k++) sum += tile_a[ty][k] * tile_b[k][tx];
    __syncthreads();
  }
  if (row < n && col < n) c[row * n + col] = sum;
}
#endif

#if HOST
int main() {
  int n = 512;
  Array<float> a(n * n, below(8)), b(n * n, below(8)), c(n * n);
  timed([&] { LAUNCH(matmul, dim3(n / TILE, n / TILE), dim3(TILE, TILE), n, a, b, c); });
  expect_product(c, a, b, n);
}
#endif
