// WRONG: error[host-pointer]
#include <cuda_runtime.h>

__global__ void add_subtract_kernel(int a, int b, int *out) {
  out[0] = a + b;
  out[1] = a - b;
}

void add_subtract(int a, int b, int *result) {
  int *d_result;
  cudaMalloc(&d_result, 2 * sizeof(int));

  add_subtract_kernel<<<1, 1>>>(a, b, result);

  cudaMemcpy(result, d_result, 2 * sizeof(int), cudaMemcpyDeviceToHost);

  cudaFree(d_result);
}
