// WRONG: more totals than one block can scan
#include "checked.h"
#include <cuda_runtime.h>

#define THREADS 256

__global__ void scan_blocks(const int *in, int *out, int n, int *totals) {
  __shared__ int part[THREADS];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  part[t] = i < n ? in[i] : 0;

  for (int reach = 1; reach < THREADS; reach *= 2) {
    __syncthreads();
    int left = t >= reach ? part[t - reach] : 0;
    __syncthreads();
    part[t] += left;
  }

  if (i < n) out[i] = part[t];
  if (t == THREADS - 1) totals[blockIdx.x] = part[t];
}

__global__ void add_offsets(int *out, int n, const int *scanned_totals) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (blockIdx.x > 0 && i < n) out[i] += scanned_totals[blockIdx.x - 1];
}

void scan(const int *in, int *out, int n) {
  int blocks = (n + THREADS - 1) / THREADS;
  int *totals;
  CHECK(cudaMalloc(&totals, blocks * sizeof(int)));
  scan_blocks<<<blocks, THREADS>>>(in, out, n, totals);
  if (blocks > 1) {
    int *unused;
    CHECK(cudaMalloc(&unused, sizeof(int)));
    scan_blocks<<<1, THREADS>>>(totals, totals, blocks, unused);
    CHECK(cudaFree(unused));
    add_offsets<<<blocks, THREADS>>>(out, n, totals);
  }
  CHECK(cudaGetLastError());
  CHECK(cudaFree(totals));
}
