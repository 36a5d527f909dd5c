// Mistakes that repeat in the blocks of a large launch. It prints a sum of the results' bits.
#include <cstdio>

constexpr int kBlocks = 600, kThreads = 64, kCount = kBlocks * kThreads;

__global__ void adds_to_unset(unsigned *x) {
  int i = blockIdx.x * kThreads + threadIdx.x;
  x[i] += i; // BUG: uninitialized-read
}

__global__ void lacks_a_barrier(unsigned *x) {
  __shared__ unsigned tile[kThreads];
  tile[threadIdx.x] = 0;
  __syncthreads();
  tile[threadIdx.x] = 0;
  x[blockIdx.x * kThreads + threadIdx.x] += ((volatile unsigned *)tile)[threadIdx.x / 2]; // BUG
}

int main() {
  static unsigned results[kCount];
  unsigned *x, sum = 0;
  cudaMalloc(&x, sizeof results);
  cudaMemset(x, 0, 100 * kThreads * sizeof *x);
  adds_to_unset<<<kBlocks, kThreads>>>(x);
  lacks_a_barrier<<<kBlocks, kThreads>>>(x);
  cudaMemcpy(results, x, sizeof results, cudaMemcpyDeviceToHost);
  for (unsigned result : results) sum += result;
  printf("%u\n", sum);
  cudaFree(x);
}
