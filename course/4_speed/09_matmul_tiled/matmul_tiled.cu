// matmul_tiled: c = a * b. This version is right, but fetches every number again and again.
//
// Without warplab: nvcc -I../../harness matmul_tiled.cu check.cpp -o matmul_tiled
#include <cuda_runtime.h>

#define TILE 16

__global__ void multiply(const float *a, const float *b, float *c, int m, int n, int k) {
  int tx = threadIdx.x, ty = threadIdx.y;
  int col = blockIdx.x * TILE + tx;
  int row = blockIdx.y * TILE + ty;
  float sum = 0;

  // TODO: in place of this loop, for each pair of tiles: load them, wait, multiply, and wait.
  if (row < m && col < k)
    for (int i = 0; i < n; i++) sum += a[row * n + i] * b[i * k + col];

  if (row < m && col < k) c[row * k + col] = sum;
}

// Device pointers to row-major matrices: a is m x n, b is n x k, and c is m x k.
extern "C" void solve(const float *a, const float *b, float *c, int m, int n, int k) {
  dim3 block(TILE, TILE);
  dim3 grid((k + TILE - 1) / TILE, (m + TILE - 1) / TILE);
  multiply<<<grid, block>>>(a, b, c, m, n, k);
}
