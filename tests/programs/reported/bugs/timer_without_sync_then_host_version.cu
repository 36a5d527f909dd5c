// Right behaviour: warn of the kernel's timer, although the host's own version is timed next.
#include <cstdio>
#include <cstdlib>
#include <ctime>
__global__ void number(int *x) { x[threadIdx.x] = threadIdx.x; }
int main() {
  int *d, last;
  cudaMalloc(&d, 256 * sizeof(int));
  clock_t start = clock();
  number<<<1, 256>>>(d);
  clock_t on_gpu = clock() - start; // BUG: missing-sync
  start = clock();
  for (int i = 0; i < 1000000; i++) rand();
  clock_t on_host = clock() - start;
  cudaMemcpy(&last, d + 255, sizeof last, cudaMemcpyDeviceToHost);
  printf("%ld against %ld ticks for %d\n", on_gpu, on_host, last);
  cudaFree(d);
}
