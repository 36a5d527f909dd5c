// Right behaviour: PASSED with no finding. Each pair of readings times a short loop on the host.
#include <cstdio>
#include <ctime>
__global__ void number(int *x) { x[threadIdx.x] = threadIdx.x; }
clock_t fill(int *x, int step) {
  clock_t start = clock();
  for (int i = 0; i < 256; i++) x[i] = i * step;
  return clock() - start;
}
int main() {
  int *d, got[256], want[256];
  cudaMalloc(&d, sizeof got);
  clock_t ticks = fill(got, 0);
  number<<<1, 256>>>(d);
  ticks += fill(want, 1);
  cudaMemcpy(got, d, sizeof got, cudaMemcpyDeviceToHost);
  printf("%s after %ld ticks on the host\n", got[255] == want[255] ? "PASSED" : "FAILED", ticks);
  cudaFree(d);
}
