// Each thread has its own byte counters in shared memory. Usage: byte_counters ITERATIONS BLOCKS
#include <cuda_runtime.h>
#include <stdlib.h>
#ifndef COUNTER
#define COUNTER unsigned char
#endif
__global__ void bytes(int *out, int iters) {
  __shared__ COUNTER c[64][128];
  for (int b = 0; b < 64; b++) c[b][threadIdx.x] = 0;
  unsigned h = blockIdx.x * 128 + threadIdx.x;
  for (int k = 0; k < iters; k++) {
    h = h * 1664525u + 1013904223u;
    c[h >> 26][threadIdx.x]++;
  }
  __syncthreads();
  int s = 0;
  for (int t = 0; t < 128; t++) s += c[threadIdx.x & 63][t];
  out[blockIdx.x * 128 + threadIdx.x] = s;
}
int main(int, char **v) {
  int *o;
  cudaMalloc(&o, 128 * 64 * 4);
  bytes<<<atoi(v[2]), 128>>>(o, atoi(v[1]));
  cudaDeviceSynchronize();
  cudaFree(o);
}
