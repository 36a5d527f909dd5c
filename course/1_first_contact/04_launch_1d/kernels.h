// Two ready-made kernels. Each needs a 1-D launch with at least n threads in all: thread number i
// looks after values[i], and spare threads do nothing. values is a device pointer to n floats.
#pragma once
#include <cuda_runtime.h>

// values[i] *= factor
__global__ void multiply_each(float *values, float factor, int n);

// values[i] += amount
__global__ void add_to_each(float *values, float amount, int n);
