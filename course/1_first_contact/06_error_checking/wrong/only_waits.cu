// WRONG: a launch with 0 blocks failed, and nothing was printed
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

__global__ void square(int *values, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] *= values[i];
}

void allocate(void **pointer, size_t bytes) { CHECK(cudaMalloc(pointer, bytes)); }

void launch(int *values, int n, int blocks, int threads) {
  square<<<blocks, threads>>>(values, n);
  CHECK(cudaDeviceSynchronize());
}

void square_all(int *values, int n) {
  int threads = 256;
  int blocks = (n + threads - 1) / threads;
  launch(values, n, blocks, threads);
}
