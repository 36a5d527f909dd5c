// WRONG: which of x and y goes with which
#include "checked.h"
#include <cuda_runtime.h>

__global__ void scale_kernel(const float *in, const float *factors, float *out, int rows,
                             int cols) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && col < cols) out[row * cols + col] = factors[row] * in[row * cols + col];
}

void scale_rows(const float *in, const float *factors, float *out, int rows, int cols) {
  dim3 block(32, 8);
  dim3 grid((rows + block.x - 1) / block.x, (cols + block.y - 1) / block.y);
  scale_kernel<<<grid, block>>>(in, factors, out, rows, cols);
  CHECK(cudaGetLastError());
}
