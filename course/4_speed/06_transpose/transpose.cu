// transpose: out[col][row] = in[row][col]. This naive version is right, and slow.
//
// Without warplab: nvcc -I../../harness transpose.cu check.cpp -o transpose
#include "checked.h"
#include <cuda_runtime.h>

#define TILE 32

__global__ void transpose_kernel(const float *in, float *out, int rows, int cols) {
  int col = blockIdx.x * TILE + threadIdx.x;
  int row = blockIdx.y * TILE + threadIdx.y;
  // TODO 1: load into a shared tile, wait, and store from it so that the stores are coalesced too.
  // TODO 2: pad the tile.
  if (row < rows && col < cols) out[col * rows + row] = in[row * cols + col];
}

// Device pointers to row-major matrices: in is rows x cols, and out is cols x rows.
void transpose(const float *in, float *out, int rows, int cols) {
  dim3 block(TILE, TILE);
  dim3 grid((cols + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
  transpose_kernel<<<grid, block>>>(in, out, rows, cols);
  CHECK(cudaGetLastError());
}
