// What counts is where a warp's threads are at the same moment, not where one thread goes next.
//
// With contiguous shares, the threads of a warp are a whole share apart in every round, so 32 of
// them fetch 32 sectors. Interleaved, they are side by side, and 4 sectors serve them all: an
// eighth as many. A cache wins back some of the difference in time, but only some.
#include "checked.h"
#include <cuda_runtime.h>

__global__ void contiguous(const float *a, const float *b, float *sum, float *difference, int n) {
  int me = blockIdx.x * blockDim.x + threadIdx.x;
  int threads = gridDim.x * blockDim.x;
  int share = (n + threads - 1) / threads; // rounded up, so the last shares may be short or empty
  for (int i = me * share; i < (me + 1) * share && i < n; i++) {
    float x = a[i], y = b[i];
    sum[i] = x + y;
    difference[i] = x - y;
  }
}

__global__ void interleaved(const float *a, const float *b, float *sum, float *difference, int n) {
  int me = blockIdx.x * blockDim.x + threadIdx.x;
  int threads = gridDim.x * blockDim.x;
  for (int i = me; i < n; i += threads) { // no rounding, and the loop's test is the guard
    float x = a[i], y = b[i];
    sum[i] = x + y;
    difference[i] = x - y;
  }
}

void sum_and_difference(const float *a, const float *b, float *sum, float *difference, int n,
                        bool interleave) {
  if (interleave)
    interleaved<<<32, 512>>>(a, b, sum, difference, n);
  else
    contiguous<<<32, 512>>>(a, b, sum, difference, n);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
}
