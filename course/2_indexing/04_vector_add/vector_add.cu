// vector_add: c = a + b, with one thread per element.
//
// Without warplab: nvcc -I../../harness vector_add.cu check.cpp -o vector_add
#include <cuda_runtime.h>
#include <stdio.h>

__global__ void add(const float *a, const float *b, float *c, int n) {
  // TODO: find this thread's element, and add it if there is one.
}

// a, b and c are device pointers to n floats each.
extern "C" void solve(const float *a, const float *b, float *c, int n) {
  int threads = 256;
  int blocks = 1; // TODO: enough blocks for n elements
  printf("launch: %d blocks of %d threads\n", blocks, threads);
  add<<<blocks, threads>>>(a, b, c, n);
}
