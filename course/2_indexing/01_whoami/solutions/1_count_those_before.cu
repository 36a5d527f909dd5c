// An id is the count of those that come before, with x changing fastest.
//
// The same rule is used twice: for the block in the grid, and for the thread in the block. It is
// also how C lays out array[z][y][x], and how the card forms warps: thread ids 0 to warpSize - 1
// are a block's first warp.
#include "checked.h"
#include "resident.h"
#include <cuda_runtime.h>
#include <stdio.h>

__global__ void introduce(Resident *residents, bool print) {
  int block_id = blockIdx.z * gridDim.x * gridDim.y     // whole districts
                 + blockIdx.y * gridDim.x               // whole streets
                 + blockIdx.x;                          // houses in my street
  int thread_id = threadIdx.z * blockDim.x * blockDim.y // whole floors
                  + threadIdx.y * blockDim.x            // whole corridors
                  + threadIdx.x;                        // doors in my corridor
  int flats_per_building = blockDim.x * blockDim.y * blockDim.z;
  int global_id = block_id * flats_per_building + thread_id;

  residents[global_id] = {blockIdx, threadIdx, block_id, thread_id, global_id};
  if (print) printf("building %2d, flat %2d: resident %4d\n", block_id, thread_id, global_id);
}

void whoami(dim3 grid, dim3 block, Resident *residents, bool print) {
  introduce<<<grid, block>>>(residents, print);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize()); // what the threads printed appears here
}
