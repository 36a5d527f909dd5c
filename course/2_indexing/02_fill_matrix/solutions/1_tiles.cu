// Treat each direction as a 1-D problem of its own: an index, a guard and a rounded-up count.
//
// x goes with the columns in all three. Neighbours in a warp then store to neighbouring addresses.
// The other way round gives the same matrix, more slowly.
#include "checked.h"
#include <cuda_runtime.h>

__global__ void fill_kernel(int *m, int rows, int cols) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  // Without the second test, a thread past the end of its row would land in the next row.
  if (row < rows && col < cols) m[row * cols + col] = row * cols + col;
}

void fill_matrix(int *m, int rows, int cols) {
  dim3 block(16, 16); // 256 threads: the limit of 1024 is on x * y * z
  dim3 grid((cols + block.x - 1) / block.x, (rows + block.y - 1) / block.y);
  fill_kernel<<<grid, block>>>(m, rows, cols);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
}
