// WRONG: not <<<128, 128>>>
#include <cuda_runtime.h>

__global__ void alternate(const float *a, const float *b, float *c, int n) {
  int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
    c[i] = i % 2 == 0 ? a[i] + b[i] : a[i] - b[i];
}

void add_or_subtract(const float *a, const float *b, float *c, int n) {
  alternate<<<(n + 127) / 128, 128>>>(a, b, c, n);
}
