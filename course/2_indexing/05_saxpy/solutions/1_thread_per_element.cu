// One thread per element, in a grid that is rounded up and guarded.
//
// The two go together: rounding up makes sure that every element has a thread, and the guard that
// every thread which works has an element. Each y[i] belongs to one thread, so updating it in place
// is safe.
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call)                                                                                \
  do {                                                                                             \
    cudaError_t status = (call);                                                                   \
    if (status != cudaSuccess) {                                                                   \
      fprintf(stderr, "%s:%d: %s: %s\n", __FILE__, __LINE__, #call, cudaGetErrorString(status));   \
      exit(EXIT_FAILURE);                                                                          \
    }                                                                                              \
  } while (0)

__global__ void saxpy_kernel(int n, float a, const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

void saxpy(int n, float a, const float *x, float *y) {
  int threads = 256;
  int blocks = (n + threads - 1) / threads;
  saxpy_kernel<<<blocks, threads>>>(n, a, x, y);
  CHECK(cudaGetLastError());      // was the launch accepted?
  CHECK(cudaDeviceSynchronize()); // did the kernel run to its end?
}
