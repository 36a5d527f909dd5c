// Blocks wait for each other, and each of their polls is slow, as all are on a busy computer.
#include <cstdio>

__device__ int arrived;

// The number itself, the long way round.
__device__ double ponder(int number) {
  double x = number;
#pragma unroll
  for (int k = 0; k < 200; k++) x = lgamma(x + 2) > -1 ? x : 0;
  return x;
}

__global__ void meet() {
  if (threadIdx.x == 0) atomicAdd(&arrived, 1);
  while (ponder(*(volatile int *)&arrived) < gridDim.x) continue;
}

int main() {
  meet<<<2, 1024>>>();
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
