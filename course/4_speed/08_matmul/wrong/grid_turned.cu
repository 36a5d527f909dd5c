// WRONG: which of x and y goes with which
#include <cuda_runtime.h>

__global__ void multiply(const float *a, const float *b, float *c, int m, int n, int k) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < m && col < k) {
    float sum = 0;
    for (int i = 0; i < n; i++) sum += a[row * n + i] * b[i * k + col];
    c[row * k + col] = sum;
  }
}

extern "C" void solve(const float *a, const float *b, float *c, int m, int n, int k) {
  dim3 block(16, 16);
  dim3 grid((m + block.x - 1) / block.x, (k + block.y - 1) / block.y);
  multiply<<<grid, block>>>(a, b, c, m, n, k);
}
