// grid_stride: add at even indices, subtract at odd ones. This version stops at element 16383.
//
// Without warplab: nvcc -I../../harness grid_stride.cu check.cpp -o grid_stride
#include "checked.h" // the CHECK macro, as you wrote it in error_checking
#include <cuda_runtime.h>

__global__ void alternate(const float *a, const float *b, float *c, int n) {
  // TODO: make this a grid-stride loop, so that any grid covers any n.
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = i % 2 == 0 ? a[i] + b[i] : a[i] - b[i];
}

// a, b and c are device pointers to n floats each.
void add_or_subtract(const float *a, const float *b, float *c, int n) {
  alternate<<<128, 128>>>(a, b, c, n); // the launch stays as it is
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
}
