// normalize: make c as in grid_stride, and then scale it to length 1, in double precision.
//
// Without warplab: nvcc -I../../harness normalize.cu check.cpp -o normalize
#include "checked.h" // the CHECK macro, as you wrote it in error_checking
#include <cuda_runtime.h>
#include <math.h>
#include <stdlib.h>

__global__ void alternate(const double *a, const double *b, double *c, int n) {
  int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
    c[i] = i % 2 == 0 ? a[i] + b[i] : a[i] - b[i];
}

// TODO 2: a kernel that multiplies every element of c by a factor.

// a, b and c are device pointers to n doubles each. Returns the norm that c had before scaling.
double combine_and_normalize(const double *a, const double *b, double *c, int n) {
  alternate<<<128, 128>>>(a, b, c, n);
  CHECK(cudaGetLastError());

  double norm = 0; // TODO 1: copy c to the host, and work out its norm there

  // TODO 3: unless the norm is 0, launch your kernel to scale c by 1 / norm.
  return norm;
}
