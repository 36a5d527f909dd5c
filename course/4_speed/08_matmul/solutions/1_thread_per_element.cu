// One thread for each element of c, which loops along a row of a and down a column of b.
//
// x runs along the columns, so at each step neighbouring threads load neighbouring elements of b,
// and the same element of a: both are coalesced. Yet every multiply-add needs two loads, so the
// loads set the speed, and the card's arithmetic stands mostly idle.
#include <cuda_runtime.h>

__global__ void multiply(const float *a, const float *b, float *c, int m, int n, int k) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < m && col < k) {
    float sum = 0; // in a register: c is written once, and never read
    for (int i = 0; i < n; i++) sum += a[row * n + i] * b[i * k + col];
    c[row * k + col] = sum;
  }
}

extern "C" void solve(const float *a, const float *b, float *c, int m, int n, int k) {
  dim3 block(16, 16);
  dim3 grid((k + block.x - 1) / block.x, (m + block.y - 1) / block.y);
  multiply<<<grid, block>>>(a, b, c, m, n, k);
}
