// WRONG: error[out-of-bounds]
#include <cuda_runtime.h>

__global__ void fill_kernel(int *m, int rows, int cols) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  m[row * cols + col] = row * cols + col;
}

void fill_matrix(int *m, int rows, int cols) {
  dim3 block(16, 16);
  dim3 grid((cols + block.x - 1) / block.x, (rows + block.y - 1) / block.y);
  fill_kernel<<<grid, block>>>(m, rows, cols);
}
