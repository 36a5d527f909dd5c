// WRONG: there is a float on the way
#include <cuda_runtime.h>
#include <math.h>
#include <stdlib.h>

__global__ void alternate(const double *a, const double *b, double *c, int n) {
  int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
    c[i] = i % 2 == 0 ? a[i] + b[i] : a[i] - b[i];
}

__global__ void scale(double *c, float factor, int n) {
  int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) c[i] *= factor;
}

double combine_and_normalize(const double *a, const double *b, double *c, int n) {
  alternate<<<128, 128>>>(a, b, c, n);

  size_t bytes = n * sizeof(double);
  double *copy = (double *)malloc(bytes);
  cudaMemcpy(copy, c, bytes, cudaMemcpyDeviceToHost);
  double squares = 0;
  for (int i = 0; i < n; i++) squares += copy[i] * copy[i];
  free(copy);
  double norm = sqrt(squares);

  if (norm > 0) {
    scale<<<128, 128>>>(c, 1 / norm, n);
  }
  return norm;
}
