// threadIdx.x runs along a row, so a warp's elements lie side by side.
//
// 32 fill 4 sectors, where a column's took 32. The warp's threads now also want the same factor,
// and one address costs one sector, however many lanes ask for it.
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
  // The grid turns with the kernel: x covers the columns.
  dim3 grid((cols + block.x - 1) / block.x, (rows + block.y - 1) / block.y);
  scale_kernel<<<grid, block>>>(in, factors, out, rows, cols);
  CHECK(cudaGetLastError());
}
