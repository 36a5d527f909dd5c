// Each turn of the loop loads a float4.
//
// A thread waits hundreds of cycles for each turn's load, so the bytes that a turn asks for set the
// speed.
// A float4 must lie at a multiple of 16 bytes, as the start of every allocation does.
#include "checked.h"
#include <cuda_runtime.h>

#define THREADS 256
#define MOST_BLOCKS 1024

__global__ void sum_all(const float *in, int n, float *result) {
  __shared__ float part[THREADS];
  int t = threadIdx.x;
  float sum = 0;
  for (int i = blockIdx.x * THREADS + t; i < n / 4; i += gridDim.x * THREADS) {
    float4 x = ((const float4 *)in)[i];
    sum += (x.x + x.y) + (x.z + x.w);
  }
  if (blockIdx.x == 0 && t < n % 4) sum += in[n - 1 - t]; // up to three are left over
  part[t] = sum;

  for (int half = THREADS / 2; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) part[t] += part[t + half];
  }
  if (t == 0) atomicAdd(result, part[0]);
}

void reduce(const float *in, int n, float *result) {
  int blocks = (n - 1) / (4 * THREADS) + 1;
  if (blocks > MOST_BLOCKS) blocks = MOST_BLOCKS;
  CHECK(cudaMemset(result, 0, sizeof(float)));
  sum_all<<<blocks, THREADS>>>(in, n, result);
  CHECK(cudaGetLastError());
}
