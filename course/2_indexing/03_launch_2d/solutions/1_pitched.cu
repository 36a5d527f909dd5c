// Every pointer travels with its own pitch.
//
// d_image's is the one that the runtime chose, and that of the host's arrays is simply the length
// of a row. The padding is never copied, read or written: it is there so that each row starts
// aligned.
#include "checked.h"
#include "kernels.h"
#include <cuda_runtime.h>

void develop(const float *negative, float *photo, int width, int height) {
  size_t row_bytes = width * sizeof(float), pitch;
  float *d_image;
  CHECK(cudaMallocPitch((void **)&d_image, &pitch, row_bytes, height));
  CHECK(
      cudaMemcpy2D(d_image, pitch, negative, row_bytes, row_bytes, height, cudaMemcpyHostToDevice));

  // The grid covers the pixels, not the padding.
  dim3 block(16, 16);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  invert<<<grid, block>>>(d_image, pitch, width, height);
  CHECK(cudaGetLastError());
  draw_frame<<<grid, block>>>(d_image, pitch, width, height);
  CHECK(cudaGetLastError());

  // This waits for both kernels, so it also returns any error from inside them.
  CHECK(cudaMemcpy2D(photo, row_bytes, d_image, pitch, row_bytes, height, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(d_image));
}
