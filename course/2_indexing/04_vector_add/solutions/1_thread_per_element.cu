// One thread per element: the grid takes the place of the loop.
//
// Neighbouring threads take neighbouring elements, so 32 loads of a warp fall in 4 sectors and no
// byte is fetched in vain. With one addition per 12 bytes moved, memory alone sets the speed.
#include <cuda_runtime.h>
#include <stdio.h>

__global__ void add(const float *a, const float *b, float *c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // The last block has threads to spare, unless n is a multiple of its size.
  if (i < n) c[i] = a[i] + b[i];
}

extern "C" void solve(const float *a, const float *b, float *c, int n) {
  int threads = 256;
  int blocks = (n + threads - 1) / threads; // n / threads, rounded up
  printf("launch: %d blocks of %d threads\n", blocks, threads);
  add<<<blocks, threads>>>(a, b, c, n);
}
