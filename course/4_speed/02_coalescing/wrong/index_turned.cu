// WRONG: as if it were stored column by column
#include "checked.h"
#include <cuda_runtime.h>

__global__ void scale_kernel(const float *in, const float *factors, float *out, int rows,
                             int cols) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  int col = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && col < cols) out[col * rows + row] = factors[row] * in[col * rows + row];
}

void scale_rows(const float *in, const float *factors, float *out, int rows, int cols) {
  dim3 block(32, 8);
  dim3 grid((rows + block.x - 1) / block.x, (cols + block.y - 1) / block.y);
  scale_kernel<<<grid, block>>>(in, factors, out, rows, cols);
  CHECK(cudaGetLastError());
}
