// Queue all four orders in one stream, and wait once.
//
// A stream keeps its orders in turn, so the kernel finds its memory allocated, the copy finds the
// kernel finished, and the buffer outlives the copy. The host need only wait when it wants the
// result.
#include <cuda_runtime.h>

__global__ void fill_kernel(int *a, int n) {
  // The threads of all the blocks before mine, and then those before me in my own.
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] = i + 42;
}

void fill(int *a, int n) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);

  size_t bytes = n * sizeof(int);
  int threads = 256;
  int blocks = (n + threads - 1) / threads;
  int *d_a;
  cudaMallocAsync(&d_a, bytes, stream);
  fill_kernel<<<blocks, threads, 0, stream>>>(d_a, n);
  cudaMemcpyAsync(a, d_a, bytes, cudaMemcpyDeviceToHost, stream);
  cudaFreeAsync(d_a, stream);

  cudaStreamSynchronize(stream); // only now does a hold the numbers
  cudaStreamDestroy(stream);
}
