// WRONG: error[out-of-bounds]
#include <cuda_runtime.h>

#define TILE 16

__global__ void multiply(const float *a, const float *b, float *c, int m, int n, int k) {
  __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
  int tx = threadIdx.x, ty = threadIdx.y;
  int col = blockIdx.x * TILE + tx;
  int row = blockIdx.y * TILE + ty;
  float sum = 0;

  for (int start = 0; start < n; start += TILE) {
    a_tile[ty][tx] = row < m ? a[row * n + start + tx] : 0;
    b_tile[ty][tx] = col < k ? b[(start + ty) * k + col] : 0;
    __syncthreads();
    for (int i = 0; i < TILE; i++) sum += a_tile[ty][i] * b_tile[i][tx];
    __syncthreads();
  }

  if (row < m && col < k) c[row * k + col] = sum;
}

extern "C" void solve(const float *a, const float *b, float *c, int m, int n, int k) {
  dim3 block(TILE, TILE);
  dim3 grid((k + TILE - 1) / TILE, (m + TILE - 1) / TILE);
  multiply<<<grid, block>>>(a, b, c, m, n, k);
}
