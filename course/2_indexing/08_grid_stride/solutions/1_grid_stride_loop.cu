// Start at your own number, and step by the size of the grid.
//
// Thread t takes t, t + stride, t + 2 * stride and so on, so element i belongs to thread i % stride
// and to no other. The loop's test is the guard. Nothing in the kernel mentions 128, so any launch
// gives the same result.
#include "checked.h"
#include <cuda_runtime.h>

__global__ void alternate(const float *a, const float *b, float *c, int n) {
  int stride = gridDim.x * blockDim.x; // blocks, times threads in a block
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
    c[i] = i % 2 == 0 ? a[i] + b[i] : a[i] - b[i];
}

void add_or_subtract(const float *a, const float *b, float *c, int n) {
  alternate<<<128, 128>>>(a, b, c, n);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
}
