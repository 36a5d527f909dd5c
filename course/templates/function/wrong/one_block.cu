// WRONG: no thread reaches the end
#include <cuda_runtime.h>

__global__ void scale_kernel(const float *in, float *out, float factor, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = factor * in[i];
}

void scale(const float *in, float *out, float factor, int n) {
  int threads = 256;
  int blocks = 1;
  scale_kernel<<<blocks, threads>>>(in, out, factor, n);
}
