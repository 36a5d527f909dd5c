// WRONG: the loads touch
#include "checked.h"
#include <cuda_runtime.h>

__global__ void dot_kernel(const float *a, const float *b, int n, float *partial, int each) {
  extern __shared__ float part[];
  int t = threadIdx.x;
  float sum = 0;
  int first = (blockIdx.x * blockDim.x + t) * each;
  for (int i = first; i < first + each && i < n; i++) sum += a[i] * b[i];
  part[t] = sum;

  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) part[t] += part[t + half];
  }
  if (t == 0) partial[blockIdx.x] = part[0];
}

void dot_partial(const float *a, const float *b, int n, float *partial, int threads,
                 int per_thread) {
  int per_block = threads * per_thread;
  int blocks = (n + per_block - 1) / per_block;
  size_t shared_bytes = threads * sizeof(float);
  dot_kernel<<<blocks, threads, shared_bytes>>>(a, b, n, partial, per_thread);
  CHECK(cudaGetLastError());
}
