// Each thread keeps 8 x 8 elements of c in registers, and uses each number that it reads 8 times.
//
// It reads 8 numbers of a and 8 of b from shared memory for 64 multiply-adds, where one element
// per thread took 2 reads for each. The block's tile grows to 128 x 128 with that, so it also
// loads an eighth as much from global memory.
#include <cuda_runtime.h>

constexpr int TILE = 128, DEPTH = 16; // the tiles are TILE x DEPTH of a, and DEPTH x TILE of b
constexpr int SIDE = 16, THREADS = SIDE * SIDE, OWN = TILE / SIDE;

// Zeros past an edge add nothing to a sum.
__device__ float load(const float *matrix, int rows, int cols, int row, int col) {
  return row < rows && col < cols ? matrix[(size_t)row * cols + col] : 0;
}

__global__ void __launch_bounds__(THREADS, 2)
    multiply(const float *a, const float *b, float *c, int m, int n, int k) {
  __shared__ float a_tile[TILE][DEPTH], b_tile[DEPTH][TILE];
  int t = threadIdx.x, top = blockIdx.y * TILE, left = blockIdx.x * TILE;
  // A thread's rows and columns lie SIDE apart, so that neighbours read neighbouring banks.
  int y = t / SIDE, x = t % SIDE;
  float sum[OWN][OWN] = {}; // stays in registers only if every loop over it is unrolled

  for (int start = 0; start < n; start += DEPTH) {
#pragma unroll
    for (int turn = 0; turn < TILE * DEPTH / THREADS; turn++) {
      int at = turn * THREADS + t;
      a_tile[at / DEPTH][at % DEPTH] = load(a, m, n, top + at / DEPTH, start + at % DEPTH);
      b_tile[at / TILE][at % TILE] = load(b, n, k, start + at / TILE, left + at % TILE);
    }
    __syncthreads();
    for (int i = 0; i < DEPTH; i++)
#pragma unroll
      for (int r = 0; r < OWN; r++)
#pragma unroll
        for (int s = 0; s < OWN; s++)
          sum[r][s] += a_tile[y + r * SIDE][i] * b_tile[i][x + s * SIDE];
    __syncthreads();
  }

#pragma unroll
  for (int r = 0; r < OWN; r++)
#pragma unroll
    for (int s = 0; s < OWN; s++) {
      int row = top + y + r * SIDE, col = left + x + s * SIDE;
      if (row < m && col < k) c[(size_t)row * k + col] = sum[r][s];
    }
}

extern "C" void solve(const float *a, const float *b, float *c, int m, int n, int k) {
  dim3 grid((k + TILE - 1) / TILE, (m + TILE - 1) / TILE);
  multiply<<<grid, THREADS>>>(a, b, c, m, n, k);
}
