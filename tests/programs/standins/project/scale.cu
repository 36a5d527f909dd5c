// No host code needs this file, so only device code can draw it out of an archive.
#include "shapes.h"

__device__ int scale(int value) {
  atomicAdd(&calls, 1);
  return factor * value;
}
