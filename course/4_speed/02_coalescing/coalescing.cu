// coalescing: multiply each row of a matrix by its own factor. This version is right, and slow.
//
// Without warplab: nvcc -I../../harness coalescing.cu strided_copy.cu check.cpp -o coalescing
#include "checked.h"
#include <cuda_runtime.h>

__global__ void scale_kernel(const float *in, const float *factors, float *out, int rows,
                             int cols) {
  // TODO: give neighbouring threads neighbouring elements.
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  int col = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && col < cols) out[row * cols + col] = factors[row] * in[row * cols + col];
}

// Device pointers: in and out are row-major, rows x cols, and factors has a float for each row.
void scale_rows(const float *in, const float *factors, float *out, int rows, int cols) {
  dim3 block(32, 8);
  dim3 grid((rows + block.x - 1) / block.x, (cols + block.y - 1) / block.y);
  scale_kernel<<<grid, block>>>(in, factors, out, rows, cols);
  CHECK(cudaGetLastError());
}
