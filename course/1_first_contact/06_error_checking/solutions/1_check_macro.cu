// Every call is checked, and every launch twice.
//
// CHECK is a macro because only a macro can know its caller's file, line and text. It keeps the
// result in a variable so that the call is made once, and do { } while (0) makes it one statement,
// which is safe between an if and its else.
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
  CHECK(cudaGetLastError());      // a bad shape is known at once
  CHECK(cudaDeviceSynchronize()); // a bad address only when the kernel has run
}

void square_all(int *values, int n) {
  int threads = 256;
  int blocks = (n + threads - 1) / threads; // n / threads was 0 for n < 256
  launch(values, n, blocks, threads);
}
