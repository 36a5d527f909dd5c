// WRONG: element 256 of `c` was never written
#include <cuda_runtime.h>

__global__ void add(const float *a, const float *b, float *c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

extern "C" void solve(const float *a, const float *b, float *c, int n) {
  int blocks = n < 256 ? 1 : n / 256;
  add<<<blocks, 256>>>(a, b, c, n);
}
