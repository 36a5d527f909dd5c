// fill_matrix: M[row][col] = row * cols + col, with 2-D blocks and a thread for each element.
//
// Without warplab: nvcc -I../../harness fill_matrix.cu check.cpp -o fill_matrix
#include "checked.h" // the CHECK macro, as you wrote it in error_checking
#include <cuda_runtime.h>

__global__ void fill_kernel(int *m, int rows, int cols) {
  // TODO 1: find this thread's row and column, and fill that element if the matrix has it.
}

// m is a device pointer to rows * cols ints, one row after another.
void fill_matrix(int *m, int rows, int cols) {
  dim3 block(16, 16);
  dim3 grid(1, 1); // TODO 2: enough blocks across and down to cover the matrix
  fill_kernel<<<grid, block>>>(m, rows, cols);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
}
