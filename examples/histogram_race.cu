// A histogram with the classic bug. A card prints too small a count; warplab says why.
#include <cuda_runtime.h>
#include <stdio.h>

__global__ void histogram(int *bins) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  bins[i % 16]++;
}

int main() {
  int *bins, first;
  cudaMalloc(&bins, 16 * sizeof(int));
  cudaMemset(bins, 0, 16 * sizeof(int));
  histogram<<<32, 256>>>(bins);
  cudaMemcpy(&first, bins, sizeof first, cudaMemcpyDeviceToHost);
  cudaFree(bins);
  printf("bin 0 holds %d of 512\n", first);
}
