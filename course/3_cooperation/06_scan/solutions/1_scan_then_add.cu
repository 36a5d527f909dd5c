// Scan each block, scan the blocks' totals, and add to each block the total of those before it.
//
// The second step is the same problem, THREADS times smaller, so recursion handles any length: four
// levels cover all that an int can count. Each element is read twice and written twice, which is
// double the least possible traffic.
#include "checked.h"
#include <cuda_runtime.h>

#define THREADS 256

__global__ void scan_blocks(const int *in, int *out, int n, int *totals) {
  __shared__ int part[THREADS];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  part[t] = i < n ? in[i] : 0; // zeros past the end change no total

  for (int reach = 1; reach < THREADS; reach *= 2) {
    __syncthreads(); // the last round's writes are done
    int left = t >= reach ? part[t - reach] : 0;
    __syncthreads(); // everyone has read, so writing is safe
    part[t] += left;
  }

  if (i < n) out[i] = part[t];
  if (t == THREADS - 1) totals[blockIdx.x] = part[t];
}

__global__ void add_offsets(int *out, int n, const int *scanned_totals) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // The scan is inclusive, so the sum of the earlier blocks is one place back.
  if (blockIdx.x > 0 && i < n) out[i] += scanned_totals[blockIdx.x - 1];
}

void scan(const int *in, int *out, int n) {
  int blocks = (n + THREADS - 1) / THREADS;
  int *totals;
  CHECK(cudaMalloc(&totals, blocks * sizeof(int)));
  scan_blocks<<<blocks, THREADS>>>(in, out, n, totals);
  if (blocks > 1) {
    scan(totals, totals, blocks); // in place: a thread reads only the element that it writes
    add_offsets<<<blocks, THREADS>>>(out, n, totals);
  }
  CHECK(cudaGetLastError());
  CHECK(cudaFree(totals)); // waits for the kernels
}
