// The GPU's fair time is that of the whole trip: allocate, copy, launch, copy back and free.
//
// The bus carries an element about as fast as the CPU can multiply and add it, so a dot product
// alone gains little or nothing. The trip pays when the data stays on the card for many kernels,
// or when there is much work for each byte, as in a matrix product.
#include "checked.h"
#include "device_dot.h"
#include <cuda_runtime.h>

float dot_cpu(const float *a, const float *b, int n) {
  float sum = 0;
  for (int i = 0; i < n; i++) sum += a[i] * b[i];
  return sum;
}

float dot_gpu(const float *a, const float *b, int n) {
  size_t bytes = n * sizeof(float);
  float *d_a, *d_b, *d_result, result;
  CHECK(cudaMalloc(&d_a, bytes));
  CHECK(cudaMalloc(&d_b, bytes));
  CHECK(cudaMalloc(&d_result, sizeof(float)));
  CHECK(cudaMemcpy(d_a, a, bytes, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(d_b, b, bytes, cudaMemcpyHostToDevice));
  device_dot(d_a, d_b, n, d_result);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(&result, d_result, sizeof(float), cudaMemcpyDeviceToHost)); // waits
  CHECK(cudaFree(d_a));
  CHECK(cudaFree(d_b));
  CHECK(cudaFree(d_result));
  return result;
}

double crossover(double cpu, double gpu, double fixed) {
  // Each element wins back cpu - gpu of the fixed cost, if that is anything at all.
  if (gpu >= cpu) return -1;
  return fixed / (cpu - gpu);
}
