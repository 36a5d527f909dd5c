// A ready-made life_step, in the default stream. It returns as soon as the kernel is queued.
#include "checked.h"
#include <cuda_runtime.h>

#define RULE_FUNCTION static __device__ inline
#include "serial.h"

__global__ void step(const Cell *now, Cell *next, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) next[y * width + x] = next_cell(now, width, height, x, y);
}

void life_step(const Cell *now, Cell *next, int width, int height) {
  step<<<dim3((width + 31) / 32, (height + 7) / 8), dim3(32, 8)>>>(now, next, width, height);
  CHECK(cudaGetLastError());
}
