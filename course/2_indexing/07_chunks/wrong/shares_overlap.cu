// WRONG: some elements are done by two threads
#include <cuda_runtime.h>

__global__ void contiguous(const float *a, const float *b, float *sum, float *difference, int n) {
  int me = blockIdx.x * blockDim.x + threadIdx.x;
  int threads = gridDim.x * blockDim.x;
  int share = (n + threads - 1) / threads;
  for (int i = me * share; i <= (me + 1) * share && i < n; i++) {
    float x = a[i], y = b[i];
    sum[i] = x + y;
    difference[i] = x - y;
  }
}

__global__ void interleaved(const float *a, const float *b, float *sum, float *difference, int n) {
  int me = blockIdx.x * blockDim.x + threadIdx.x;
  int threads = gridDim.x * blockDim.x;
  for (int i = me; i < n; i += threads) {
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
}
