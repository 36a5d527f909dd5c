// Two elements per thread, moved as one float2.
//
// The arithmetic is free: what counts is how many bytes are on order while memory takes its time to
// answer. Each load now orders 8 in place of 4, which keeps an H100's memory as busy as it can be:
// a float4 is no faster.
// A float2 must lie at a multiple of 8 bytes, as the start of every allocation does.
#include "checked.h"
#include <cuda_runtime.h>

#define THREADS 256

__global__ void saxpy_kernel(int n, float a, const float *x, float *y) {
  int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (i < n - 1) {
    float2 u = *(const float2 *)&x[i], v = *(const float2 *)&y[i];
    *(float2 *)&y[i] = make_float2(a * u.x + v.x, a * u.y + v.y);
  } else if (i < n) {
    y[i] = a * x[i] + y[i]; // n is odd
  }
}

void saxpy(int n, float a, const float *x, float *y) {
  int blocks = (n - 1) / (2 * THREADS) + 1;
  saxpy_kernel<<<blocks, THREADS>>>(n, a, x, y);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
}
