// Every load and store of global memory moves four floats.
//
// Two loads for each thread then keep memory busy, so twice the threads share a tile, and finish it
// sooner. The price is a bank conflict in each access to the tile, for which there is time.
// Four floats must lie at a multiple of 16 bytes: rows that do not are moved a float at a time.
#include "checked.h"
#include <cuda_runtime.h>

#define TILE 64
#define THREADS 512

// Neighbours in a row, which one instruction moves.
template <int WIDTH> struct alignas(WIDTH * sizeof(float)) Run { float at[WIDTH]; };

// WIDTH divides both sizes, so a run is wholly inside its matrix, or wholly outside.
template <int WIDTH>
__global__ void __launch_bounds__(THREADS)
    transpose_kernel(const float *in, float *out, int rows, int cols) {
  constexpr int BLOCK_ROWS = THREADS * WIDTH / TILE, TURNS = TILE / BLOCK_ROWS;
  __shared__ float tile[TILE][TILE + 1];
  int tiles_across = (cols - 1) / TILE + 1;
  int top = blockIdx.x / tiles_across * TILE, left = blockIdx.x % tiles_across * TILE;
  int x = threadIdx.x * WIDTH % TILE, first_y = threadIdx.x * WIDTH / TILE;

  Run<WIDTH> loaded[TURNS] = {};
#pragma unroll
  for (int k = 0; k < TURNS; k++) {
    int y = first_y + k * BLOCK_ROWS;
    if (top + y < rows && left + x < cols)
      loaded[k] = *(const Run<WIDTH> *)&in[(top + y) * cols + left + x];
  }
#pragma unroll
  for (int k = 0; k < TURNS; k++)
    for (int i = 0; i < WIDTH; i++) tile[first_y + k * BLOCK_ROWS][x + i] = loaded[k].at[i];

  __syncthreads();

#pragma unroll
  for (int k = 0; k < TURNS; k++) {
    int y = first_y + k * BLOCK_ROWS;
    Run<WIDTH> turned;
    for (int i = 0; i < WIDTH; i++) turned.at[i] = tile[x + i][y];
    if (left + y < cols && top + x < rows)
      *(Run<WIDTH> *)&out[(left + y) * rows + top + x] = turned;
  }
}

void transpose(const float *in, float *out, int rows, int cols) {
  // The tiles are numbered along x alone, since a grid's y ends at 65535.
  int tiles = ((rows - 1) / TILE + 1) * ((cols - 1) / TILE + 1);
  if (rows % 4 == 0 && cols % 4 == 0)
    transpose_kernel<4><<<tiles, THREADS>>>(in, out, rows, cols);
  else
    transpose_kernel<1><<<tiles, THREADS>>>(in, out, rows, cols);
  CHECK(cudaGetLastError());
}
