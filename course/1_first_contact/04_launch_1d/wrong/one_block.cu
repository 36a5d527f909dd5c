// WRONG: launched with 256 threads in all, for 257 elements
#include "kernels.h"
#include <cuda_runtime.h>

void to_fahrenheit(const float *celsius, float *fahrenheit, int n) {
  size_t bytes = n * sizeof(float);
  float *d_values;
  cudaMalloc(&d_values, bytes);
  cudaMemcpy(d_values, celsius, bytes, cudaMemcpyHostToDevice);

  int threads = 256;
  int blocks = 1;
  multiply_each<<<blocks, threads>>>(d_values, 1.8f, n);
  add_to_each<<<blocks, threads>>>(d_values, 32.0f, n);

  cudaMemcpy(fahrenheit, d_values, bytes, cudaMemcpyDeviceToHost);
  cudaFree(d_values);
}
