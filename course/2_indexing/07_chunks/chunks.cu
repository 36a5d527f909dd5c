// chunks: the sum and the difference again, shared among 32 blocks of 512 threads in two ways.
//
// Without warplab: nvcc -I../../harness chunks.cu check.cpp -o chunks
#include "checked.h" // the CHECK macro, as you wrote it in error_checking
#include <cuda_runtime.h>

__global__ void contiguous(const float *a, const float *b, float *sum, float *difference, int n) {
  // TODO 1: loop over this thread's share, a run of neighbouring elements.
}

__global__ void interleaved(const float *a, const float *b, float *sum, float *difference, int n) {
  // TODO 2: loop over this thread's share, with the elements dealt out like cards.
}

// All four are device pointers to n floats each.
void sum_and_difference(const float *a, const float *b, float *sum, float *difference, int n,
                        bool interleave) {
  if (interleave)
    interleaved<<<32, 512>>>(a, b, sum, difference, n);
  else
    contiguous<<<32, 512>>>(a, b, sum, difference, n);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
}
