// A product of 1024 cubed: a block makes 64x64, and a thread 4x4 in registers.
#include "../driver/bench.h"

#if DEVICE
KERNEL sgemm(GLOBAL const float *a, GLOBAL const float *b, GLOBAL float *out) {
  __shared__ float left[64][17], right[16][64];
  int row = BID / 16 * 64, column = BID % 16 * 64, ty = TID / 16, tx = TID % 16;
  float sum[4][4] = {{0}};
  for (int first = 0; first < 1024; first += 16) {
    for (int e = TID; e < 1024; e += 256) {
      left[e / 16][e % 16] = a[(row + e / 16) * 1024 + first + e % 16];
      right[e / 64][e % 64] = b[(first + e / 64) * 1024 + column + e % 64];
    }
    __syncthreads();
    for (int k = 0; k < 16; k++)
      for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) sum[i][j] += left[ty * 4 + i][k] * right[k][tx * 4 + j];
    __syncthreads();
  }
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 4; j++) out[(row + ty * 4 + i) * 1024 + column + tx * 4 + j] = sum[i][j];
}
#endif

#if HOST
int main() {
  int n = 1024;
  Array<float> a(n * n, below(8)), b(n * n, below(8)), out(n * n);
  timed([&] { LAUNCH(sgemm, 256, 256, a, b, out); });
  expect_product(out, a, b, n);
}
#endif
