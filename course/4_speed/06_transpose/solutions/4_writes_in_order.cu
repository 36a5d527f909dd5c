// The tiles are handed out down the columns of `in`, which is along the rows of `out`.
//
// Blocks that run at the same time have neighbouring numbers, so one matrix is visited in long runs
// and the other in scattered pieces. Memory minds scattered writes more than scattered reads, so
// the long runs should go to `out`.
#include "checked.h"
#include <cuda_runtime.h>

#define TILE 64
#define BLOCK_ROWS 4 // a block is TILE threads wide, and so many high
#define TURNS (TILE / BLOCK_ROWS)

__global__ void transpose_kernel(const float *in, float *out, int rows, int cols) {
  __shared__ float tile[TILE][TILE + 1];
  int tiles_down = (rows - 1) / TILE + 1;
  int top = blockIdx.x % tiles_down * TILE, left = blockIdx.x / tiles_down * TILE;
  int x = threadIdx.x;

  float loaded[TURNS];
#pragma unroll
  for (int k = 0; k < TURNS; k++) {
    int y = k * BLOCK_ROWS + threadIdx.y;
    loaded[k] = top + y < rows && left + x < cols ? in[(top + y) * cols + left + x] : 0;
  }
#pragma unroll
  for (int k = 0; k < TURNS; k++) tile[k * BLOCK_ROWS + threadIdx.y][x] = loaded[k];

  __syncthreads();

#pragma unroll
  for (int k = 0; k < TURNS; k++) {
    int y = k * BLOCK_ROWS + threadIdx.y;
    if (left + y < cols && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
  }
}

void transpose(const float *in, float *out, int rows, int cols) {
  // The tiles are numbered along x alone, since a grid's y ends at 65535.
  int tiles = ((rows - 1) / TILE + 1) * ((cols - 1) / TILE + 1);
  transpose_kernel<<<tiles, dim3(TILE, BLOCK_ROWS)>>>(in, out, rows, cols);
  CHECK(cudaGetLastError());
}
