// first_kernel: a[i] = i + 42, with a thread for each element and all the work in one stream.
//
// Without warplab: nvcc -I../../harness first_kernel.cu check.cpp -o first_kernel
#include <cuda_runtime.h>

__global__ void fill_kernel(int *a, int n) {
  // TODO 1: work out this thread's number i, and set a[i] to i + 42 if there is such an element.
}

// a is a host pointer to n ints. They must be ready when the function returns.
void fill(int *a, int n) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);

  // TODO 2: in the stream, allocate a device buffer with cudaMallocAsync.

  // TODO 3: in the stream, launch fill_kernel with a thread for each element.

  // TODO 4: in the stream, copy the buffer to a, and free it.

  // TODO 5: wait for the stream.

  cudaStreamDestroy(stream);
}
