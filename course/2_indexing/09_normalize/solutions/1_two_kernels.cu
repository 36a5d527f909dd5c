// The end of a kernel is where all its threads meet.
//
// The scaling needs every element of c, so it goes in a kernel of its own. c stays on the device in
// between: the host takes a copy to add up, and sends back a single number. That copy takes far
// longer than both kernels, which is the reason to learn to add up on the device.
#include "checked.h"
#include <cuda_runtime.h>
#include <math.h>
#include <stdlib.h>

__global__ void alternate(const double *a, const double *b, double *c, int n) {
  int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
    c[i] = i % 2 == 0 ? a[i] + b[i] : a[i] - b[i];
}

// The factor is a double too: a float here would cut every element down to 7 digits.
__global__ void scale(double *c, double factor, int n) {
  int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) c[i] *= factor;
}

double combine_and_normalize(const double *a, const double *b, double *c, int n) {
  alternate<<<128, 128>>>(a, b, c, n);
  CHECK(cudaGetLastError());

  size_t bytes = n * sizeof(double);
  double *copy = (double *)malloc(bytes);
  CHECK(cudaMemcpy(copy, c, bytes, cudaMemcpyDeviceToHost)); // waits for the first kernel
  double squares = 0;
  for (int i = 0; i < n; i++) squares += copy[i] * copy[i];
  free(copy);
  double norm = sqrt(squares);

  if (norm > 0) {
    scale<<<128, 128>>>(c, 1 / norm, n); // one division here, not one for each element
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
  }
  return norm;
}
