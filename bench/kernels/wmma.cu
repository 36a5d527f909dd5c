// A product of halves on tensor cores, a warp for each 16x16 tile. OpenCL has plain loops.
#include "../driver/bench.h"
#include "../driver/half.h"

#ifdef __CUDACC__
#include <mma.h>
using namespace nvcuda;
#endif

#if DEVICE
KERNEL half_product(GLOBAL const half *a, GLOBAL const half *b, GLOBAL float *c, int n) {
  int row = GID_Y * 16;
#ifdef __CUDACC__
  int column = GID / 32 * 16;
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> right;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
  wmma::fill_fragment(sum, 0.0f);
  for (int k = 0; k < n; k += 16) {
    wmma::load_matrix_sync(left, a + row * n + k, n);
    wmma::load_matrix_sync(right, b + k * n + column, n);
    wmma::mma_sync(sum, left, right, sum);
  }
  wmma::store_matrix_sync(c + row * n + column, sum, n, wmma::mem_row_major);
#else
  float sum[16] = {0}; // a column of the tile
  for (int k = 0; k < n; k++) {
    float right = vload_half(k * n + GID, b);
    for (int i = 0; i < 16; i++) sum[i] += vload_half((row + i) * n + k, a) * right;
  }
  for (int i = 0; i < 16; i++) c[(row + i) * n + GID] = sum[i];
#endif
}
#endif

#if HOST
int main() {
  int n = 704;
#ifdef PEER
  int tile_threads = 16;
#else
  int tile_threads = 32;
#endif
  Array<_Float16> a(n * n, below(8)), b(n * n, below(8));
  Array<float> c(n * n);
  timed([&] { LAUNCH(half_product, dim3(n / 64, n / 64), dim3(4 * tile_threads, 4), a, b, c, n); });
  expect_product(c, a, b, n);
}
#endif
