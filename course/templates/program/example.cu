// example: the mean of many numbers.
//
// Without warplab: nvcc example.cu -o example
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MOST = 100000, THREADS = 256 };

__global__ void add_up(const float *values, int n, float *sum) {
  // TODO: add this thread's value to *sum.
}

// COUNT random numbers if the arguments are COUNT and SEED, and else those on standard input.
static int get_values(int argc, char **argv, float *values) {
  int n = 0;
  if (argc != 3) {
    for (char word[64]; n < MOST && scanf("%63s", word) == 1;) values[n++] = strtof(word, NULL);
    return n;
  }
  srand48(strtol(argv[2], NULL, 10));
  while (n < MOST && n < strtol(argv[1], NULL, 10)) values[n++] = (float)drand48();
  return n;
}

int main(int argc, char **argv) {
  static float values[MOST];
  int n = get_values(argc, argv, values);
  float *d_values, *d_sum, sum;
  clock_t start = clock();
  cudaMalloc(&d_values, n * sizeof(float));
  cudaMalloc(&d_sum, sizeof(float));
  cudaMemcpy(d_values, values, n * sizeof(float), cudaMemcpyHostToDevice);
  cudaMemset(d_sum, 0, sizeof(float));
  add_up<<<(n + THREADS - 1) / THREADS, THREADS>>>(d_values, n, d_sum);
  cudaMemcpy(&sum, d_sum, sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(d_values);
  cudaFree(d_sum);
  printf("count %d\nmean %.6f\n", n, sum / (float)n);
  printf("time %.3f ms\n", 1e3 * (double)(clock() - start) / CLOCKS_PER_SEC);
}
