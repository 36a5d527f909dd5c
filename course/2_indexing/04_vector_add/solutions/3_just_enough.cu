// Just enough bytes on order: a float2 for each thread, in place of a float4.
//
// Once memory is busy, further loads only lengthen its queues. An H100 does best with about 32 KB
// on order from each multiprocessor, which is 2048 threads with two loads of 8 bytes. This was
// found by trying each width and block size, and another card may prefer the step before.
#include "checked.h"
#include <cuda_runtime.h>

#define THREADS 512

__global__ void add(const float *a, const float *b, float *c, int n) {
  int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (i < n - 1) {
    float2 x = *(const float2 *)&a[i], y = *(const float2 *)&b[i];
    *(float2 *)&c[i] = make_float2(x.x + y.x, x.y + y.y);
  } else if (i < n) {
    c[i] = a[i] + b[i]; // n is odd
  }
}

extern "C" void solve(const float *a, const float *b, float *c, int n) {
  int blocks = (n - 1) / (2 * THREADS) + 1;
  add<<<blocks, THREADS>>>(a, b, c, n);
  CHECK(cudaGetLastError());
}
