// The experiment that `warplab bench coalescing` runs. strided_copy.cu has the kernel.
#pragma once

// Copies elements 0, stride, 2 * stride and so on: `count` of them. Device pointers.
void strided_copy(const float *in, float *out, int count, int stride);
