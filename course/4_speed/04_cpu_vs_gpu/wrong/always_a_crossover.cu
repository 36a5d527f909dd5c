// WRONG: never catches up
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
  CHECK(cudaMemcpy(&result, d_result, sizeof(float), cudaMemcpyDeviceToHost));
  CHECK(cudaFree(d_a));
  CHECK(cudaFree(d_b));
  CHECK(cudaFree(d_result));
  return result;
}

double crossover(double cpu, double gpu, double fixed) { return fixed / (cpu - gpu); }
