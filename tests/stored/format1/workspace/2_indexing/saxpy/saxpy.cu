// saxpy: y = a*x + y. This version works for n = 2^20, and only by luck.
//
// Without warplab: nvcc -I../../harness saxpy.cu check.cpp -o saxpy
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

__global__ void saxpy_kernel(int n, float a, const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // TODO: keep threads past the end away from x and y.
  y[i] = a * x[i] + y[i];
}

// x and y are device pointers to n floats each.
void saxpy(int n, float a, const float *x, float *y) {
  int threads = 256;
  int blocks = 4096; // TODO: as many as n needs
  saxpy_kernel<<<blocks, threads>>>(n, a, x, y);
  // TODO: check that the launch was accepted, and that the kernel ran to its end.
}
