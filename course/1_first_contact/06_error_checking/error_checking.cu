// error_checking: with fewer than 256 values this program squares none of them, and says nothing.
//
// Without warplab: nvcc -I../../harness error_checking.cu check.cpp -o error_checking
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

// TODO 1: if the call does not return cudaSuccess, print the file, the line, the call's text and
// the error's message, and exit with EXIT_FAILURE.
#define CHECK(call) (void)(call)

__global__ void square(int *values, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] *= values[i];
}

// The check asks this for more memory than any card has, to see what CHECK prints.
void allocate(void **pointer, size_t bytes) { CHECK(cudaMalloc(pointer, bytes)); }

// The check also calls this with shapes that no card accepts.
void launch(int *values, int n, int blocks, int threads) {
  square<<<blocks, threads>>>(values, n);
  // TODO 2: check that the launch was accepted, and that the kernel ran to its end.
}

// values is a device pointer.
void square_all(int *values, int n) {
  int threads = 256;
  int blocks = n / threads; // TODO 3: last of all, fix the launch
  launch(values, n, blocks, threads);
}
