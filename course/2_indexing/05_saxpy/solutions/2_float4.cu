// Four elements per thread, moved as one float4.
//
// The arithmetic is free: what counts is how many bytes are on order while memory takes its time to
// answer. Each load now orders 16 in place of 4.
// A float4 must lie at a multiple of 16 bytes, as the start of every allocation does.
#include "checked.h"
#include <cuda_runtime.h>

#define THREADS 256

__global__ void saxpy_kernel(int n, float a, const float *x, float *y) {
  unsigned i = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (i + 4 <= n) {
    float4 u = *(const float4 *)&x[i], v = *(const float4 *)&y[i];
    *(float4 *)&y[i] = make_float4(a * u.x + v.x, a * u.y + v.y, a * u.z + v.z, a * u.w + v.w);
  } else {
    for (; i < n; i++) y[i] = a * x[i] + y[i]; // up to three are left over
  }
}

void saxpy(int n, float a, const float *x, float *y) {
  int blocks = (n - 1) / (4 * THREADS) + 1;
  saxpy_kernel<<<blocks, THREADS>>>(n, a, x, y);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
}
