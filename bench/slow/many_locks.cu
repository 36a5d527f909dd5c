// Deposits into 1024 accounts, each behind its own lock. Usage: many_locks [DEPOSITS_PER_THREAD]
#include <cstdio>
#include <cstdlib>
constexpr int kAccounts = 1024, kBlocks = 60, kThreads = 256;

__global__ void deposit(int *busy, int *balance, int times) {
  unsigned pick = blockIdx.x * blockDim.x + threadIdx.x;
  for (int t = 0; t < times; t++) {
    pick = pick * 1664525 + 1013904223;
    int account = pick >> 22;
    while (atomicCAS(&busy[account], 0, 1)) {
    }
    __threadfence();
    balance[account]++;
    __threadfence();
    atomicExch(&busy[account], 0);
  }
}

int main(int argc, char **argv) {
  int times = argc > 1 ? atoi(argv[1]) : 400, *all, host[kAccounts];
  cudaMalloc(&all, 2 * sizeof host);
  cudaMemset(all, 0, 2 * sizeof host);
  deposit<<<kBlocks, kThreads>>>(all, all + kAccounts, times);
  cudaMemcpy(host, all + kAccounts, sizeof host, cudaMemcpyDeviceToHost);
  long total = 0;
  for (int b : host) total += b;
  printf("%ld of %ld\n", total, 1L * times * kBlocks * kThreads);
  cudaFree(all);
}
