// grid_stride: add at even indices, subtract at odd ones. This version stops at element 16383.
//
// Without warplab: nvcc -I../../harness grid_stride.cu check.cpp -o grid_stride
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call)                                                                                \
  do {                                                                                             \
    cudaError_t status = (call);                                                                   \
    if (status != cudaSuccess) {                                                                   \
      fprintf(stderr, "%s:%d: %s: %s\n", __FILE__, __LINE__, #call, cudaGetErrorString(status));   \
      exit(EXIT_FAILURE);                                                                          \
    }                                                                                              \
  } while (0)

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
