// WRONG: nothing was copied from one device buffer to the other
#include <cuda_runtime.h>

void round_trip(const float *in, float *out, int n) {
  size_t bytes = n * sizeof(float);
  float *d_first, *d_second;
  cudaMalloc(&d_first, bytes);

  cudaMemcpy(d_first, in, bytes, cudaMemcpyHostToDevice);
  d_second = d_first;
  cudaMemcpy(out, d_second, bytes, cudaMemcpyDeviceToHost);

  cudaFree(d_first);
}
