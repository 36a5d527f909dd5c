// scan: out[i] = in[0] + ... + in[i], for an array of any length.
//
// Without warplab: nvcc -I../../harness scan.cu check.cpp -o scan
#include "checked.h"
#include <cuda_runtime.h>

#define THREADS 256

// Scans each block's share by itself, and leaves the share's sum in totals[blockIdx.x].
__global__ void scan_blocks(const int *in, int *out, int n, int *totals) {
  __shared__ int part[THREADS];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  part[t] = i < n ? in[i] : 0;

  // TODO 1: in rounds, turn `part` into its running totals.

  if (i < n) out[i] = part[t];
  if (t == THREADS - 1) totals[blockIdx.x] = part[t];
}

__global__ void add_offsets(int *out, int n, const int *scanned_totals) {
  // TODO 2: add to each element the sum of all the blocks before its own.
}

// in and out are device pointers to n ints each.
void scan(const int *in, int *out, int n) {
  int blocks = (n + THREADS - 1) / THREADS;
  int *totals;
  CHECK(cudaMalloc(&totals, blocks * sizeof(int)));
  scan_blocks<<<blocks, THREADS>>>(in, out, n, totals);
  // TODO 3: only if there are several blocks, scan their totals, and then add the offsets.
  CHECK(cudaGetLastError());
  CHECK(cudaFree(totals));
}
