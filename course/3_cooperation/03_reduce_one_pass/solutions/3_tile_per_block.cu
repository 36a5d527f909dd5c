// Many short blocks, each with one tile of the array, in place of a few that stride through it all.
//
// With equal shares, the kernel lasts as long as its slowest multiprocessor. Short blocks go to
// whichever has room, so all finish together. A whole tile needs no guard, which lets a thread
// issue all its loads before it waits for the first. One atomic for 32 KB is still too few to
// queue.
#include "checked.h"
#include <cuda_runtime.h>

#define THREADS 512
#define LOADS 4 // float4s from an array, for each thread
#define TILE (4 * LOADS * THREADS)

__global__ void sum_all(const float *in, int n, float *result) {
  __shared__ float part[THREADS];
  int t = threadIdx.x;
  float sum = 0;
  int start = blockIdx.x * TILE, left = n - start;
  if (left >= TILE) {
#pragma unroll
    for (int k = 0; k < LOADS; k++) {
      float4 x = ((const float4 *)&in[start])[k * THREADS + t];
      sum += (x.x + x.y) + (x.z + x.w);
    }
  } else {
    for (int i = t; i < left; i += THREADS) sum += in[start + i];
  }
  part[t] = sum;

  for (int half = THREADS / 2; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) part[t] += part[t + half];
  }
  if (t == 0) atomicAdd(result, part[0]);
}

void reduce(const float *in, int n, float *result) {
  int blocks = (n - 1) / TILE + 1;
  CHECK(cudaMemset(result, 0, sizeof(float)));
  sum_all<<<blocks, THREADS>>>(in, n, result);
  CHECK(cudaGetLastError());
}
