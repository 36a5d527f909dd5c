// Two ready-made kernels for grey images, in which 0 is black and 1 is white. Each needs a 2-D
// launch with at least `width` threads in x and `height` threads in y. Spare threads do nothing.
//
// image is a device pointer. width and height count pixels, and pitch is in bytes.
#pragma once
#include <cuda_runtime.h>

// Turns each pixel p into 1 - p.
__global__ void invert(float *image, size_t pitch, int width, int height);

// Makes the pixels along all four edges white.
__global__ void draw_frame(float *image, size_t pitch, int width, int height);
