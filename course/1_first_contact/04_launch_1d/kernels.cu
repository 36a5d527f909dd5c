// The kernels of kernels.h. This file is compiled by itself, and linked with yours.
#include "kernels.h"

__global__ void multiply_each(float *values, float factor, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] *= factor;
}

__global__ void add_to_each(float *values, float amount, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] += amount;
}
