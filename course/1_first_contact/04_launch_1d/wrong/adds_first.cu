// WRONG: 32 was added before the multiplication
#include "kernels.h"
#include <cuda_runtime.h>

void to_fahrenheit(const float *celsius, float *fahrenheit, int n) {
  size_t bytes = n * sizeof(float);
  float *d_values;
  cudaMalloc(&d_values, bytes);
  cudaMemcpy(d_values, celsius, bytes, cudaMemcpyHostToDevice);

  int threads = 256;
  int blocks = (n + threads - 1) / threads;
  add_to_each<<<blocks, threads>>>(d_values, 32.0f, n);
  multiply_each<<<blocks, threads>>>(d_values, 1.8f, n);

  cudaMemcpy(fahrenheit, d_values, bytes, cudaMemcpyDeviceToHost);
  cudaFree(d_values);
}
