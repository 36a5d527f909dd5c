// WRONG: x changes fastest
#include "resident.h"
#include <cuda_runtime.h>
#include <stdio.h>

__global__ void introduce(Resident *residents, bool print) {
  int block_id = blockIdx.z * gridDim.x * gridDim.y + blockIdx.y * gridDim.x + blockIdx.x;
  int thread_id = threadIdx.x * blockDim.y * blockDim.z + threadIdx.y * blockDim.z + threadIdx.z;
  int flats_per_building = blockDim.x * blockDim.y * blockDim.z;
  int global_id = block_id * flats_per_building + thread_id;

  residents[global_id] = {blockIdx, threadIdx, block_id, thread_id, global_id};
  if (print) printf("building %2d, flat %2d: resident %4d\n", block_id, thread_id, global_id);
}

void whoami(dim3 grid, dim3 block, Resident *residents, bool print) {
  introduce<<<grid, block>>>(residents, print);
}
