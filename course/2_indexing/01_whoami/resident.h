// What a thread stores about itself: its address, and the three ids that it works out from it.
#pragma once
#include <cuda_runtime.h>

struct Resident {
  dim3 block, thread; // its blockIdx and threadIdx: each has an x, a y and a z
  int block_id, thread_id, global_id;
};
