// example: out = factor * in, with one thread for each element.
//
// Without warplab: nvcc -I../../harness example.cu check.cpp -o example
#include <cuda_runtime.h>

__global__ void scale_kernel(const float *in, float *out, float factor, int n) {
  // TODO: find this thread's element, and scale it if there is one.
}

// in and out are device pointers to n floats each.
void scale(const float *in, float *out, float factor, int n) {
  int threads = 256;
  int blocks = 1; // TODO: enough blocks for n elements
  scale_kernel<<<blocks, threads>>>(in, out, factor, n);
}
