// WRONG: 4101 threads in a block; at most 1024
#include <cuda_runtime.h>

__global__ void add(const float *a, const float *b, float *c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

extern "C" void solve(const float *a, const float *b, float *c, int n) {
  add<<<256, (n + 255) / 256>>>(a, b, c, n);
}
