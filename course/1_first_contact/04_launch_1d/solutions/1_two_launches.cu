// Fix the size of a block, and round the number of blocks up.
//
// The data crosses to the device once and comes back once, however many kernels work on it there.
// The second launch needs no wait before it, since the device takes its orders in turn.
#include "kernels.h"
#include <cuda_runtime.h>

void to_fahrenheit(const float *celsius, float *fahrenheit, int n) {
  size_t bytes = n * sizeof(float);
  float *d_values;
  cudaMalloc(&d_values, bytes);
  cudaMemcpy(d_values, celsius, bytes, cudaMemcpyHostToDevice);

  int threads = 256;                        // a whole number of warps, on any card
  int blocks = (n + threads - 1) / threads; // n / threads, rounded up
  multiply_each<<<blocks, threads>>>(d_values, 1.8f, n);
  add_to_each<<<blocks, threads>>>(d_values, 32.0f, n);

  cudaMemcpy(fahrenheit, d_values, bytes, cudaMemcpyDeviceToHost);
  cudaFree(d_values);
}
