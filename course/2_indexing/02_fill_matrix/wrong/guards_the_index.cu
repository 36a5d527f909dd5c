// WRONG: a thread past the end of its row lands in the next one
#include <cuda_runtime.h>

__global__ void fill_kernel(int *m, int rows, int cols) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row * cols + col < rows * cols) m[row * cols + col] = row * cols + col;
}

void fill_matrix(int *m, int rows, int cols) {
  dim3 block(16, 16);
  dim3 grid((cols + block.x - 1) / block.x, (rows + block.y - 1) / block.y);
  fill_kernel<<<grid, block>>>(m, rows, cols);
}
