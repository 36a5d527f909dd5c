#include <cstdio>

// clang-format off
__global__ void spin(volatile unsigned long long *count) { while (++*count) {} } // HERE
// clang-format on

int main() {
  unsigned long long *count;
  cudaMalloc(&count, sizeof *count);
  cudaMemset(count, 0, sizeof *count);
  spin<<<1, 1>>>(count);
  cudaDeviceSynchronize();
}
