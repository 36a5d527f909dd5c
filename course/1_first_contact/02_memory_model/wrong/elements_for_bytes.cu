// WRONG: sizes are in bytes, not elements
#include <cuda_runtime.h>

void round_trip(const float *in, float *out, int n) {
  size_t bytes = n;
  float *d_first, *d_second;
  cudaMalloc(&d_first, bytes);
  cudaMalloc(&d_second, bytes);

  cudaMemcpy(d_first, in, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(d_second, d_first, bytes, cudaMemcpyDeviceToDevice);
  cudaMemcpy(out, d_second, bytes, cudaMemcpyDeviceToHost);

  cudaFree(d_first);
  cudaFree(d_second);
}
