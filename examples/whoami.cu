// Each thread of a 3-D grid of 3-D blocks works out its own number. x changes fastest, then y, then
// z.
#include <cuda_runtime.h>
#include <stdio.h>

__global__ void whoami() {
  int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  int threads_per_block = blockDim.x * blockDim.y * blockDim.z;
  printf("%2d: block (%d,%d,%d) thread (%d,%d,%d)\n", block * threads_per_block + thread,
         blockIdx.x, blockIdx.y, blockIdx.z, threadIdx.x, threadIdx.y, threadIdx.z);
}

int main() {
  whoami<<<dim3(2, 1, 2), dim3(2, 2, 2)>>>();
  // What a kernel prints appears when the host waits for it. Blocks may come in any order.
  return cudaDeviceSynchronize() != cudaSuccess;
}
