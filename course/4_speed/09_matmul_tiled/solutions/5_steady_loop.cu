// Nothing interrupts the multiply-adds: neither the wait after a barrier, nor a load's guard.
//
// In the step before, a warp leaves the barrier with nothing to do until its first reads are
// answered. Now it reads shared memory one depth ahead, so it still has the old tiles' last depth
// to multiply meanwhile. And matrices made of whole tiles get a kernel that tests for no edge.
#include <cuda_runtime.h>

constexpr int TILE = 128, DEPTH = 8;
constexpr int ROWS = 16, COLS = 8;              // of c, for each thread, in squares of 4 x 4
constexpr int LANES_DOWN = 4, LANES_ACROSS = 8; // how a warp's lanes lie over its part of c
constexpr int THREADS = TILE * TILE / (ROWS * COLS), WARPS_ACROSS = TILE / (COLS * LANES_ACROSS);
constexpr int LOADS = TILE * DEPTH / 4 / THREADS; // of a float4, for each thread and tile

// The tile of a is transposed. Its padding spreads the stores that transpose it over more banks.
struct alignas(16) Tiles {
  float a[DEPTH][TILE + 4], b[DEPTH][TILE];
};

// Four neighbours in a row, with zeros past an edge. ALIGNED: every row starts on 16 bytes.
// WHOLE: no tile crosses an edge.
template <bool ALIGNED, bool WHOLE>
__device__ float4 load4(const float *matrix, int rows, int cols, int row, int col) {
  float4 four = {0, 0, 0, 0};
  size_t at = (size_t)row * cols + col;
  if (!WHOLE && (row >= rows || col >= cols)) return four;
  if (ALIGNED) return *(const float4 *)&matrix[at];
  four.x = matrix[at];
  if (col + 1 < cols) four.y = matrix[at + 1];
  if (col + 2 < cols) four.z = matrix[at + 2];
  if (col + 3 < cols) four.w = matrix[at + 3];
  return four;
}

__device__ void read4(float *to, const float *from) {
  float4 four = *(const float4 *)from;
  to[0] = four.x, to[1] = four.y, to[2] = four.z, to[3] = four.w;
}

// What a thread needs of the tiles at one depth.
struct Operands {
  float a[ROWS], b[COLS];
};

// The thread's first row is y, and its first column x.
__device__ __forceinline__ Operands read(const Tiles &tiles, int depth, int y, int x) {
  Operands o;
#pragma unroll
  for (int r = 0; r < ROWS; r += 4) read4(&o.a[r], &tiles.a[depth][y + r * LANES_DOWN]);
#pragma unroll
  for (int s = 0; s < COLS; s += 4) read4(&o.b[s], &tiles.b[depth][x + s * LANES_ACROSS]);
  return o;
}

__device__ __forceinline__ void accumulate(float (&sum)[ROWS][COLS], const Operands &o) {
#pragma unroll
  for (int r = 0; r < ROWS; r++)
#pragma unroll
    for (int q = 0; q < COLS; q++) {
      // To and fro, so that each multiply-add shares an operand with the one before.
      int s = r % 2 ? COLS - 1 - q : q;
      sum[r][s] += o.a[r] * o.b[s];
    }
}

template <bool ALIGNED, bool WHOLE>
__global__ void __launch_bounds__(THREADS, 2)
    multiply(const float *a, const float *b, float *c, int m, int n, int k) {
  __shared__ Tiles tiles[2];
  int t = threadIdx.x, warp = t / 32, lane = t % 32;
  int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
  int y = warp / WARPS_ACROSS * LANES_DOWN * ROWS + lane / LANES_ACROSS * 4;
  int x = warp % WARPS_ACROSS * LANES_ACROSS * COLS + lane % LANES_ACROSS * 4;
  // Where in each tile the thread's first float4 lies, and how many rows further the next.
  int a_row = t * 4 / DEPTH, a_col = t * 4 % DEPTH, a_step = THREADS * 4 / DEPTH;
  int b_row = t * 4 / TILE, b_col = t * 4 % TILE, b_step = THREADS * 4 / TILE;
  float sum[ROWS][COLS] = {};
  float4 a_next[LOADS], b_next[LOADS];

  auto fetch = [&](int start) {
#pragma unroll
    for (int j = 0; j < LOADS; j++) {
      a_next[j] = load4<ALIGNED, WHOLE>(a, m, n, top + a_row + j * a_step, start + a_col);
      b_next[j] = load4<ALIGNED, WHOLE>(b, n, k, start + b_row + j * b_step, left + b_col);
    }
  };
  auto put = [&](Tiles &to) {
#pragma unroll
    for (int j = 0; j < LOADS; j++) {
      to.a[a_col][a_row + j * a_step] = a_next[j].x;
      to.a[a_col + 1][a_row + j * a_step] = a_next[j].y;
      to.a[a_col + 2][a_row + j * a_step] = a_next[j].z;
      to.a[a_col + 3][a_row + j * a_step] = a_next[j].w;
      *(float4 *)&to.b[b_row + j * b_step][b_col] = b_next[j];
    }
  };
  // Makes the tiles at `start` ready to be read, and orders those after them.
  auto advance = [&](Tiles &to, int start) {
    put(to);
    __syncthreads(); // these tiles are whole, and nobody needs the other pair any more
    if (start + DEPTH < n) fetch(start + DEPTH);
  };

  fetch(0);
  advance(tiles[0], 0);
  Operands now = read(tiles[0], 0, y, x);
  for (int start = 0, turn = 0; start < n; start += DEPTH) {
#pragma unroll
    for (int i = 1; i <= DEPTH; i++) {
      if (i == DEPTH) advance(tiles[turn ^= 1], start + DEPTH);
      Operands next = read(tiles[turn], i % DEPTH, y, x);
      accumulate(sum, now);
      now = next;
    }
  }

#pragma unroll
  for (int r = 0; r < ROWS; r++)
#pragma unroll
    for (int s = 0; s < COLS; s++) {
      int row = top + y + r / 4 * 4 * LANES_DOWN + r % 4;
      int col = left + x + s / 4 * 4 * LANES_ACROSS + s % 4;
      if (row < m && col < k) c[(size_t)row * k + col] = sum[r][s];
    }
}

extern "C" void solve(const float *a, const float *b, float *c, int m, int n, int k) {
  dim3 grid((k + TILE - 1) / TILE, (m + TILE - 1) / TILE);
  bool aligned = n % 4 == 0 && k % 4 == 0 && ((size_t)a | (size_t)b) % 16 == 0;
  if (aligned && m % TILE == 0 && k % TILE == 0 && n % DEPTH == 0 && n > 0)
    multiply<true, true><<<grid, THREADS>>>(a, b, c, m, n, k);
  else if (aligned)
    multiply<true, false><<<grid, THREADS>>>(a, b, c, m, n, k);
  else
    multiply<false, false><<<grid, THREADS>>>(a, b, c, m, n, k);
}
