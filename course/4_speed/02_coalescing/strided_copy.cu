// A copy in which neighbouring threads take elements that lie `stride` apart. Ready-made.
#include "strided_copy.h"
#include <cuda_runtime.h>

static __global__ void copy_kernel(const float *in, float *out, int count, int stride) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int element = i * stride;
  if (i < count) out[element] = in[element];
}

void strided_copy(const float *in, float *out, int count, int stride) {
  copy_kernel<<<(count + 255) / 256, 256>>>(in, out, count, stride);
}
