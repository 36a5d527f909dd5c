// Right behaviour: report a race, and advise atomicMax.
#include <cstdio>
__global__ void peak(int *top) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x > *top) *top = x; // BUG: race
}
int main() {
  int *top;
  cudaMallocManaged(&top, sizeof(int));
  *top = 0;
  peak<<<4, 256>>>(top);
  cudaDeviceSynchronize();
  printf("%d (want 1023)\n", *top);
  cudaFree(top);
}
