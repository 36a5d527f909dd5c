// The block's number is the element's number.
//
// This is the usual blockIdx.x * blockDim.x + threadIdx.x, with blockDim.x = 1 and threadIdx.x = 0.
// It is right, and it is slow: each warp has one lane at work, and uses 4 bytes of each 32-byte
// sector that it fetches. In your own programs, make a block a whole number of warps.
#include "checked.h"
#include <cuda_runtime.h>

__global__ void both(const float *a, const float *b, float *sum, float *difference) {
  int i = blockIdx.x; // there are exactly n blocks, so no guard is needed
  float x = a[i], y = b[i];
  sum[i] = x + y;
  difference[i] = x - y;
}

void sum_and_difference(const float *a, const float *b, float *sum, float *difference, int n) {
  both<<<n, 1>>>(a, b, sum, difference);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
}
