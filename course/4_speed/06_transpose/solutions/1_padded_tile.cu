// Turn each tile in shared memory, whose rows are padded so that a column meets every bank.
//
// Global memory is read and written only along rows: 4 sectors a request, where the naive stores
// took 32. The strided access has moved to shared memory, and there a stride of 33 costs nothing.
#include "checked.h"
#include <cuda_runtime.h>

#define TILE 32

__global__ void transpose_kernel(const float *in, float *out, int rows, int cols) {
  __shared__ float tile[TILE][TILE + 1];
  int col = blockIdx.x * TILE + threadIdx.x;
  int row = blockIdx.y * TILE + threadIdx.y;
  if (row < rows && col < cols) tile[threadIdx.y][threadIdx.x] = in[row * cols + col];

  __syncthreads(); // each thread stores what another one loaded

  // The blocks swap roles and the threads do not, so threadIdx.x runs along a row of `out`.
  int out_col = blockIdx.y * TILE + threadIdx.x;
  int out_row = blockIdx.x * TILE + threadIdx.y;
  if (out_row < cols && out_col < rows)
    out[out_row * rows + out_col] = tile[threadIdx.x][threadIdx.y];
}

void transpose(const float *in, float *out, int rows, int cols) {
  dim3 block(TILE, TILE);
  dim3 grid((cols + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
  transpose_kernel<<<grid, block>>>(in, out, rows, cols);
  CHECK(cudaGetLastError());
}
