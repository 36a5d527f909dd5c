// WRONG: error[device-pointer]
#include <cuda_runtime.h>

void round_trip(const float *in, float *out, int n) {
  size_t bytes = n * sizeof(float);
  float *d_first, *d_second;
  cudaMalloc(&d_first, bytes);
  cudaMalloc(&d_second, bytes);

  cudaMemcpy(d_first, in, bytes, cudaMemcpyHostToDevice);
  for (int i = 0; i < n; i++) d_second[i] = d_first[i];
  cudaMemcpy(out, d_second, bytes, cudaMemcpyDeviceToHost);

  cudaFree(d_first);
  cudaFree(d_second);
}
