// WRONG: threadIdx.x is always 0
#include <cuda_runtime.h>

__global__ void both(const float *a, const float *b, float *sum, float *difference) {
  int i = threadIdx.x;
  float x = a[i], y = b[i];
  sum[i] = x + y;
  difference[i] = x - y;
}

void sum_and_difference(const float *a, const float *b, float *sum, float *difference, int n) {
  both<<<n, 1>>>(a, b, sum, difference);
}
