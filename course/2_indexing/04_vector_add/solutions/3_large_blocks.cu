// The largest blocks, so that memory is visited in longer runs.
//
// A block now asks for 16 KB in a row from each array at about the same moment. On an H100 that
// gains the last half percent. More float4s per thread lose it again: enough is on order already.
#include "checked.h"
#include <cuda_runtime.h>

#define THREADS 1024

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
