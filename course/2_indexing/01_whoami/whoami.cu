// whoami: every thread of a 3-D launch works out its ids. These are right for 1-D launches only.
//
// Without warplab: nvcc -I../../harness whoami.cu check.cpp -o whoami
#include "checked.h" // the CHECK macro, as you wrote it in error_checking
#include "resident.h"
#include <cuda_runtime.h>
#include <stdio.h>

__global__ void introduce(Resident *residents, bool print) {
  int block_id = blockIdx.x;                         // TODO 1: count y and z too
  int thread_id = threadIdx.x;                       // TODO 2: likewise
  int global_id = block_id * blockDim.x + thread_id; // TODO 3: a block has more threads than that

  residents[global_id] = {blockIdx, threadIdx, block_id, thread_id, global_id};
  // TODO 4: if print is true, print a line with the three ids.
}

// residents is a device pointer, with room for every thread of the launch.
void whoami(dim3 grid, dim3 block, Resident *residents, bool print) {
  introduce<<<grid, block>>>(residents, print);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize()); // what the threads printed appears here
}
