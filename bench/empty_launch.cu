// The mean cost of launching a kernel that does nothing, and waiting for it.
#include <chrono>
#include <cstdio>

#include <cuda_runtime.h>

const int LAUNCHES = 20000;

__global__ void empty() {}

int main() {
  empty<<<1, 32>>>(); // the first launch also decodes the kernel
  auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < LAUNCHES; i++) {
    empty<<<1, 32>>>();
    cudaDeviceSynchronize();
  }
  std::chrono::duration<double, std::milli> total = std::chrono::steady_clock::now() - start;
  bool ok = cudaGetLastError() == cudaSuccess;
  printf("empty_launch n=%d ms=%.6f %s\n", LAUNCHES, total.count() / LAUNCHES,
         ok ? "PASSED" : "FAILED");
  return !ok;
}
