// Sums an array. Each block adds its part as a tree in shared memory, then adds that to the total.
#include <cuda_runtime.h>
#include <stdio.h>

const int THREADS = 256;

__global__ void sum(const int *values, int n, int *total) {
  __shared__ int part[THREADS];
  int t = threadIdx.x, i = blockIdx.x * THREADS + t;
  part[t] = i < n ? values[i] : 0;
  for (int stride = THREADS / 2; stride > 0; stride /= 2) {
    __syncthreads(); // Remove it, and warplab shows the race.
    if (t < stride) part[t] += part[t + stride];
  }
  if (t == 0) atomicAdd(total, part[0]);
}

int main() {
  const int n = 100000;
  int *values, *total, expected = 0;
  cudaMallocManaged(&values, n * sizeof *values);
  cudaMallocManaged(&total, sizeof *total);
  for (int i = 0; i < n; i++) expected += values[i] = i % 100;
  *total = 0;

  sum<<<(n + THREADS - 1) / THREADS, THREADS>>>(values, n, total);
  cudaDeviceSynchronize();

  bool right = *total == expected;
  printf("sum: %d on the GPU, %d on the CPU\n", *total, expected);
  cudaFree(values);
  cudaFree(total);
  return !right;
}
