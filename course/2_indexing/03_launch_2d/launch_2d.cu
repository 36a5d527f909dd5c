// launch_2d: turn a negative into a framed photo, with two ready-made kernels.
//
// Without warplab: nvcc -I../../harness launch_2d.cu kernels.cu check.cpp -o launch_2d
#include "checked.h" // the CHECK macro, as you wrote it in error_checking
#include "kernels.h"
#include <cuda_runtime.h>

// negative and photo are host pointers to height rows of width floats, with no gaps between rows.
void develop(const float *negative, float *photo, int width, int height) {
  // TODO 1: allocate a device image with cudaMallocPitch.

  // TODO 2: copy negative to it with cudaMemcpy2D.

  // TODO 3: launch invert, and then draw_frame, with 2-D blocks that cover the image.

  // TODO 4: copy the image to photo, and free it.
}
