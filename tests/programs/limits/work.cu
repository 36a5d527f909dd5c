// Usage: work TRIPS. Sixteen warps each go round a loop so often, in each of two launches, and then
// take turns at a lock. With 0, they loop for good on a volatile counter.
#include <stdio.h>
#include <stdlib.h>

__device__ int lock;
__device__ unsigned total;

__global__ void churn(long trips) {
  unsigned x = threadIdx.x;
  for (volatile unsigned turn = 0; turn >= trips; turn = turn + 1) continue;
#pragma unroll 1
  for (long i = 0; i < trips; i++) x = x * x + 1; // LONG
  while (atomicCAS(&lock, 0, 1)) continue;
  atomicAdd(&total, x);
  atomicExch(&lock, 0);
}

int main(int, char **argv) {
  for (int launch = 0; launch < 2; launch++) {
    churn<<<4, 128>>>(atol(argv[1]));
    cudaDeviceSynchronize();
    printf("launch %d\n", launch);
  }
}
