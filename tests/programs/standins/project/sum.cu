#include "shapes.h"

__global__ void add_scaled(int *total) { atomicAdd(total, scale((int)threadIdx.x)); }

int scaled_sum(int count) {
  int three = 3, sum = 0, called = 0, *total;
  cudaMemcpyToSymbol(factor, &three, sizeof three);
  cudaMalloc(&total, sizeof sum);
  cudaMemset(total, 0, sizeof sum);
  add_scaled<<<1, count>>>(total);
  cudaMemcpy(&sum, total, sizeof sum, cudaMemcpyDeviceToHost);
  cudaMemcpyFromSymbol(&called, calls, sizeof called);
  cudaFree(total);
  return called == 100 + count ? sum : -1;
}
