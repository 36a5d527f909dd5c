// memory_model: send an array to the device, move it there, and fetch it back.
//
// Without warplab: nvcc -I../../harness memory_model.cu check.cpp -o memory_model
#include <cuda_runtime.h>

// in and out are host pointers to n floats each.
void round_trip(const float *in, float *out, int n) {
  // TODO 1: allocate two device buffers, d_first and d_second, of n floats each.

  // TODO 2: copy in to d_first.

  // TODO 3: copy d_first to d_second.

  // TODO 4: copy d_second to out.

  // TODO 5: free both buffers.
}
