// add_subtract: one GPU thread works out a + b and a - b.
//
// Without warplab: nvcc -I../../harness add_subtract.cu check.cpp -o add_subtract
#include <cuda_runtime.h>

// This runs on the device.
__global__ void add_subtract_kernel(int a, int b, int *out) {
  // TODO 1: store a + b in out[0], and a - b in out[1].
}

// This runs on the host. result is a host pointer to two ints.
void add_subtract(int a, int b, int *result) {
  int *d_result;
  cudaMalloc(&d_result, 2 * sizeof(int));

  // TODO 2: launch the kernel, with one block of one thread.

  // TODO 3: copy both numbers back to result.

  cudaFree(d_result);
}
