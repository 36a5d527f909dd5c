#include <cuda_runtime.h>

int from_c(void) {
  int class = 0; // which only C accepts
  cudaGetDeviceCount(&class);
  return class;
}
