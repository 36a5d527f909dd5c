// Right behaviour: warn that the ints do not become 5, although no kernel uses them.
#include <cstdio>
int main() {
  int *d, h[8];
  cudaMalloc(&d, sizeof h);
  cudaMemset(d, 5, 8 * sizeof(int)); // BUG: memset-value
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  printf("%d (want 5)\n", h[0]);
  cudaFree(d);
}
