// Four elements per thread, moved as one float4.
//
// Memory answers after hundreds of cycles, so it is busy only if enough bytes are on order at once.
// A full GPU with 4 bytes a load falls short of that, and with 16 it does not.
// A float4 must lie at a multiple of 16 bytes, as the start of every allocation does.
#include "checked.h"
#include <cuda_runtime.h>

#define THREADS 256

__global__ void add(const float *a, const float *b, float *c, int n) {
  unsigned i = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (i + 4 <= n) {
    float4 x = *(const float4 *)&a[i], y = *(const float4 *)&b[i];
    *(float4 *)&c[i] = make_float4(x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w);
  } else {
    for (; i < n; i++) c[i] = a[i] + b[i]; // up to three are left over
  }
}

extern "C" void solve(const float *a, const float *b, float *c, int n) {
  int blocks = (n - 1) / (4 * THREADS) + 1;
  add<<<blocks, THREADS>>>(a, b, c, n);
  CHECK(cudaGetLastError());
}
