#include "shapes.h"

__constant__ int factor;
__device__ int calls = 100;
