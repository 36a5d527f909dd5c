// launch_1d: turn degrees Celsius into Fahrenheit, with two ready-made kernels.
//
// Without warplab: nvcc -I../../harness launch_1d.cu kernels.cu check.cpp -o launch_1d
#include "kernels.h"
#include <cuda_runtime.h>

// celsius and fahrenheit are host pointers to n floats each.
void to_fahrenheit(const float *celsius, float *fahrenheit, int n) {
  // TODO 1: allocate a device buffer, and copy celsius to it.

  // TODO 2: choose the threads in a block, and work out how many blocks n elements need.

  // TODO 3: launch multiply_each with 1.8f, and then add_to_each with 32.0f.

  // TODO 4: copy the buffer to fahrenheit, and free it.
}
