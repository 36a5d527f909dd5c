// A race whose wrong total depends on the schedule.
#include <cstdio>

__global__ void count(int *bins) { bins[(threadIdx.x * 7 + blockIdx.x) % 16]++; } // BUG: race

int main() {
  int *bins, counts[16];
  cudaMalloc(&bins, sizeof counts);
  cudaMemset(bins, 0, sizeof counts);
  count<<<64, 256>>>(bins);
  cudaMemcpy(counts, bins, sizeof counts, cudaMemcpyDeviceToHost);
  for (int value : counts) printf("%d ", value);
  cudaFree(bins);
}
