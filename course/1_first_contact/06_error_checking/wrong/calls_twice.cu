// WRONG: makes its call 2 times
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call)                                                                                \
  do {                                                                                             \
    if ((call) != cudaSuccess) {                                                                   \
      fprintf(stderr, "%s:%d: %s: %s\n", __FILE__, __LINE__, #call, cudaGetErrorString(call));     \
      exit(EXIT_FAILURE);                                                                          \
    }                                                                                              \
  } while (0)

__global__ void square(int *values, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] *= values[i];
}

void allocate(void **pointer, size_t bytes) { CHECK(cudaMalloc(pointer, bytes)); }

void launch(int *values, int n, int blocks, int threads) {
  square<<<blocks, threads>>>(values, n);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
}

void square_all(int *values, int n) {
  int threads = 256;
  int blocks = (n + threads - 1) / threads;
  launch(values, n, blocks, threads);
}
