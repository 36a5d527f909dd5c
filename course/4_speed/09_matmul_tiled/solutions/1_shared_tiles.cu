// A block loads a tile of a and a tile of b into shared memory, and uses each number TILE times.
//
// A thread makes 2 global loads for TILE multiply-adds, where the plain product made 2 for each.
// The tiles need no padding: a warp reads along a row of b_tile, and lanes that want the very same
// element of a_tile get it in one turn. Shared loads, two per multiply-add, now set the speed.
#include <cuda_runtime.h>

#define TILE 16

__global__ void multiply(const float *a, const float *b, float *c, int m, int n, int k) {
  __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
  int tx = threadIdx.x, ty = threadIdx.y;
  int col = blockIdx.x * TILE + tx;
  int row = blockIdx.y * TILE + ty;
  float sum = 0;

  for (int start = 0; start < n; start += TILE) {
    // Every thread loads, even one outside c. Zeros past an edge add nothing to a sum.
    a_tile[ty][tx] = row < m && start + tx < n ? a[row * n + start + tx] : 0;
    b_tile[ty][tx] = start + ty < n && col < k ? b[(start + ty) * k + col] : 0;
    __syncthreads(); // both tiles are whole
    for (int i = 0; i < TILE; i++) sum += a_tile[ty][i] * b_tile[i][tx];
    __syncthreads(); // nobody needs them any more
  }

  if (row < m && col < k) c[row * k + col] = sum;
}

extern "C" void solve(const float *a, const float *b, float *c, int m, int n, int k) {
  dim3 block(TILE, TILE);
  dim3 grid((k + TILE - 1) / TILE, (m + TILE - 1) / TILE);
  multiply<<<grid, block>>>(a, b, c, m, n, k);
}
