// Repeats a launch between two events, as a program does to time it. Usage: timing_loop MODE N
// `add` repeats a vector sum, and `count` a fill and the histogram that follows it.
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const int COUNT = 1 << 22, BINS = 256;

__global__ void fill(int *a, int *b) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  a[i] = i, b[i] = 2 * i;
}

__global__ void add(const int *a, const int *b, int *sum) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  sum[i] = a[i] + b[i];
}

__global__ void count(const int *a, int *bins) {
  atomicAdd(&bins[a[blockIdx.x * blockDim.x + threadIdx.x] % BINS], 1);
}

int main(int, char **argv) {
  bool adds = !strcmp(argv[1], "add");
  int *a, *b, *out, seventh;
  cudaMalloc(&a, 4 * COUNT), cudaMalloc(&b, 4 * COUNT), cudaMalloc(&out, 4 * COUNT);
  fill<<<COUNT / 256, 256>>>(a, b);
  cudaEvent_t start, stop;
  cudaEventCreate(&start), cudaEventCreate(&stop), cudaEventRecord(start);
  for (int left = atoi(argv[2]); left > 0; left--) {
    if (adds) {
      add<<<COUNT / 256, 256>>>(a, b, out);
    } else {
      cudaMemset(out, 0, 4 * BINS);
      count<<<COUNT / 256, 256>>>(a, out);
    }
  }
  float ms;
  cudaEventRecord(stop), cudaEventSynchronize(stop), cudaEventElapsedTime(&ms, start, stop);
  cudaMemcpy(&seventh, out + 7, 4, cudaMemcpyDeviceToHost);
  cudaDeviceReset();
  printf("%.3f ms\n", ms);
  return seventh != (adds ? 21 : COUNT / BINS);
}
