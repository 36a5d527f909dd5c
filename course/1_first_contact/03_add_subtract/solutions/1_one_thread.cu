// A kernel answers through device memory.
//
// a and b travel with the launch, by value. Nothing travels back that way, so the host lends the
// kernel a device buffer, and copies it home afterwards.
#include <cuda_runtime.h>

__global__ void add_subtract_kernel(int a, int b, int *out) {
  out[0] = a + b;
  out[1] = a - b;
}

void add_subtract(int a, int b, int *result) {
  int *d_result;
  cudaMalloc(&d_result, 2 * sizeof(int));

  add_subtract_kernel<<<1, 1>>>(a, b, d_result);

  // The launch has returned, but the kernel may not even have begun. This copy waits for it.
  cudaMemcpy(result, d_result, 2 * sizeof(int), cudaMemcpyDeviceToHost);

  cudaFree(d_result);
}
