#include <cuda_runtime_api.h>

#include "shapes.h"

int device_count(void) {
  int count = 0;
  cudaGetDeviceCount(&count);
  return count;
}
