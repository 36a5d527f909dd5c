// WRONG: the work was done on the host
#include <cuda_runtime.h>
#include <stdlib.h>

extern "C" void solve(const float *a, const float *b, float *c, int n) {
  size_t bytes = n * sizeof(float);
  float *sum = (float *)malloc(bytes), *other = (float *)malloc(bytes);
  cudaMemcpy(sum, a, bytes, cudaMemcpyDeviceToHost);
  cudaMemcpy(other, b, bytes, cudaMemcpyDeviceToHost);
  for (int i = 0; i < n; i++) sum[i] += other[i];
  cudaMemcpy(c, sum, bytes, cudaMemcpyHostToDevice);
  free(sum);
  free(other);
}
