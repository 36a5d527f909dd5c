// block_per_element: the sum and the difference of two vectors, with n blocks of one thread.
//
// Without warplab: nvcc -I../../harness block_per_element.cu check.cpp -o block_per_element
#include "checked.h" // the CHECK macro, as you wrote it in error_checking
#include <cuda_runtime.h>

__global__ void both(const float *a, const float *b, float *sum, float *difference) {
  // TODO 1: find this block's element, and store a + b and a - b for it.
}

// All four are device pointers to n floats each.
void sum_and_difference(const float *a, const float *b, float *sum, float *difference, int n) {
  both<<<1, 1>>>(a, b, sum, difference); // TODO 2: a block for each element
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
}
