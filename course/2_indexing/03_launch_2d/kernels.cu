// The kernels of kernels.h. This file is compiled by itself, and linked with yours.
#include "kernels.h"

__global__ void invert(float *image, size_t pitch, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  float *row = (float *)((char *)image + y * pitch); // char, because the pitch counts bytes
  row[x] = 1 - row[x];
}

__global__ void draw_frame(float *image, size_t pitch, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  float *row = (float *)((char *)image + y * pitch);
  if (x == 0 || y == 0 || x == width - 1 || y == height - 1) row[x] = 1;
}
