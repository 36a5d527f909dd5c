// WRONG: cudaMemcpy2D takes the width in bytes
#include "kernels.h"
#include <cuda_runtime.h>

void develop(const float *negative, float *photo, int width, int height) {
  size_t row_bytes = width * sizeof(float), pitch;
  float *d_image;
  cudaMallocPitch((void **)&d_image, &pitch, row_bytes, height);
  cudaMemcpy2D(d_image, pitch, negative, row_bytes, width, height, cudaMemcpyHostToDevice);

  dim3 block(16, 16);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  invert<<<grid, block>>>(d_image, pitch, width, height);
  draw_frame<<<grid, block>>>(d_image, pitch, width, height);

  cudaMemcpy2D(photo, row_bytes, d_image, pitch, row_bytes, height, cudaMemcpyDeviceToHost);
  cudaFree(d_image);
}
