// WRONG: the numbers are right, but the loads
#include "checked.h"
#include <cuda_runtime.h>

__global__ void scale_kernel(const float *in, const float *factors, float *out, int rows,
                             int cols) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  for (int col = 0; row < rows && col < cols; col++)
    out[row * cols + col] = factors[row] * in[row * cols + col];
}

void scale_rows(const float *in, const float *factors, float *out, int rows, int cols) {
  scale_kernel<<<(rows + 127) / 128, 128>>>(in, factors, out, rows, cols);
  CHECK(cudaGetLastError());
}
