// Tensor cores multiply, with each float split in two so that the result stays as accurate.
//
// They are several times faster than the FP32 units, but take TF32, which keeps 11 of a float's 24
// bits. With a = high + low, and b likewise, three products give nearly all the bits back:
// high * high + high * low + low * high. An input that is infinite, or rounds to that, gives NaN.
//
// NEEDS: sm_80 for its tensor cores
#include <cuda_runtime.h>

constexpr int TILE = 128, DEPTH = 16;
constexpr int DOWN = 4, ACROSS = 4; // a warp's part of c, in pieces of 16 x 8
constexpr int WARPS_ACROSS = TILE / (8 * ACROSS), THREADS = TILE / (16 * DOWN) * WARPS_ACROSS * 32;
constexpr int LOADS = TILE * DEPTH / 4 / THREADS; // of a float4, for each thread and tile
constexpr int BATCH = 4;                          // tiles whose products the tensor cores add up

// The padding, and the order in which b's rows are kept, make every read free of bank conflicts.
struct alignas(16) Tiles {
  float a[TILE][DEPTH], b[DEPTH][TILE + 8];
};

// Four neighbours in a row, with zeros past an edge. ALIGNED: every row starts on 16 bytes.
template <bool ALIGNED>
__device__ float4 load4(const float *matrix, int rows, int cols, int row, int col) {
  float4 four = {0, 0, 0, 0};
  size_t at = (size_t)row * cols + col;
  if (row >= rows || col >= cols) return four;
  if (ALIGNED) return *(const float4 *)&matrix[at];
  four.x = matrix[at];
  if (col + 1 < cols) four.y = matrix[at + 1];
  if (col + 2 < cols) four.z = matrix[at + 2];
  if (col + 3 < cols) four.w = matrix[at + 3];
  return four;
}

// A number as the sum of two. `high` is rounded to TF32; a tensor core cuts `low` to it.
struct Split {
  unsigned high, low;
};

__device__ Split split(float value) {
  unsigned high = (__float_as_uint(value) + 0x1000) & 0xffffe000;
  return {high, __float_as_uint(value - __uint_as_float(high))};
}

__device__ void read4(Split (&to)[4], const float *from) {
  float4 four = *(const float4 *)from;
  to[0] = split(four.x), to[1] = split(four.y), to[2] = split(four.z), to[3] = split(four.w);
}

// The whole warp adds a 16 x 8 piece of a, times an 8 x 8 piece of b, to a 16 x 8 piece d. Lane
// 4 * g + i gives rows g and g + 8 of a, and column g of b, at depths i and i + 4. It gets the same
// two rows of d, at columns 2 * i and 2 * i + 1.
__device__ void mma(float (&d)[4], unsigned a0, unsigned a1, unsigned a2, unsigned a3, unsigned b0,
                    unsigned b1) {
  asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
      "{%8, %9}, {%0, %1, %2, %3};"
      : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
      : "r"(a0), "r"(a1), "r"(a2), "r"(a3), "r"(b0), "r"(b1));
}

// Adds the product of two tiles to the warp's sums, which start at row y and column x.
//
// A sum may take its terms in any order, and a piece may be made of any columns. So a lane takes
// four neighbouring depths of a, and gives four neighbouring columns of b to four pieces: each read
// is a float4.
__device__ __forceinline__ void accumulate(float (&sum)[DOWN][ACROSS][4], const Tiles &tiles, int y,
                                           int x) {
  int group = threadIdx.x % 32 / 4, member = threadIdx.x % 4;
  Split b[ACROSS / 4][4][4];
#pragma unroll
  for (int s = 0; s < ACROSS; s += 4)
#pragma unroll
    for (int i = 0; i < 4; i++) read4(b[s / 4][i], &tiles.b[i * 4 + member][x + s * 8 + group * 4]);
#pragma unroll
  for (int r = 0; r < DOWN; r++) {
    Split upper[4], lower[4];
    read4(upper, &tiles.a[y + r * 16 + group][member * 4]);
    read4(lower, &tiles.a[y + r * 16 + group + 8][member * 4]);
#pragma unroll
    for (int s = 0; s < ACROSS; s++) {
      float(&d)[4] = sum[r][s];
#pragma unroll
      for (int i = 0; i < 4; i += 2) {
        Split b0 = b[s / 4][i][s % 4], b1 = b[s / 4][i + 1][s % 4];
        mma(d, upper[i].low, lower[i].low, upper[i + 1].low, lower[i + 1].low, b0.high, b1.high);
        mma(d, upper[i].high, lower[i].high, upper[i + 1].high, lower[i + 1].high, b0.low, b1.low);
        mma(d, upper[i].high, lower[i].high, upper[i + 1].high, lower[i + 1].high, b0.high,
            b1.high);
      }
    }
  }
}

template <bool ALIGNED>
__global__ void __launch_bounds__(THREADS, 1)
    multiply(const float *a, const float *b, float *c, int m, int n, int k) {
  __shared__ Tiles tiles[2];
  int t = threadIdx.x, warp = t / 32, lane = t % 32;
  int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
  int y = warp / WARPS_ACROSS * 16 * DOWN, x = warp % WARPS_ACROSS * 8 * ACROSS;
  // Where in each tile the thread's first float4 lies, and how many rows further the next.
  int a_row = t * 4 / DEPTH, a_col = t * 4 % DEPTH, a_step = THREADS * 4 / DEPTH;
  int b_row = t * 4 / TILE, b_col = t * 4 % TILE, b_step = THREADS * 4 / TILE;
  float sum[DOWN][ACROSS][4] = {};
  float4 a_next[LOADS], b_next[LOADS];

  auto fetch = [&](int start) {
#pragma unroll
    for (int j = 0; j < LOADS; j++) {
      a_next[j] = load4<ALIGNED>(a, m, n, top + a_row + j * a_step, start + a_col);
      b_next[j] = load4<ALIGNED>(b, n, k, start + b_row + j * b_step, left + b_col);
    }
  };
  auto put = [&](Tiles &to) {
#pragma unroll
    for (int j = 0; j < LOADS; j++) {
      int i = b_row + j * b_step;
      *(float4 *)&to.a[a_row + j * a_step][a_col] = a_next[j];
      *(float4 *)&to.b[i % 4 * 4 + i / 4][b_col] = b_next[j];
    }
  };

  fetch(0);
  for (int start = 0, turn = 0; start < n;) {
    // Tensor cores round toward zero, and in a long sum such errors pile up. So they add only a
    // batch of terms, and an ordinary addition, which rounds to the nearest, does the rest.
    float part[DOWN][ACROSS][4] = {};
#pragma unroll 2
    for (int i = 0; i < BATCH; i++, start += DEPTH, turn ^= 1) {
      put(tiles[turn]);
      __syncthreads(); // these tiles are whole, and nobody needs the other pair any more
      fetch(start + DEPTH);
      accumulate(part, tiles[turn], y, x);
    }
#pragma unroll
    for (int r = 0; r < DOWN; r++)
#pragma unroll
      for (int s = 0; s < ACROSS; s++)
#pragma unroll
        for (int e = 0; e < 4; e++) sum[r][s][e] += part[r][s][e];
  }

#pragma unroll
  for (int r = 0; r < DOWN; r++)
#pragma unroll
    for (int s = 0; s < ACROSS; s += 4)
#pragma unroll
      for (int e = 0; e < 4; e++) {
        int row = top + y + r * 16 + e / 2 * 8 + lane / 4;
        int col = left + x + s * 8 + lane % 4 * 8 + e % 2 * 4;
        if (row >= m || col >= k) continue;
        float *to = &c[(size_t)row * k + col];
        if (ALIGNED)
          *(float4 *)to = {sum[r][s][e], sum[r][s + 1][e], sum[r][s + 2][e], sum[r][s + 3][e]};
        else
#pragma unroll
          for (int j = 0; j < 4; j++)
            if (col + j < k) to[j] = sum[r][s + j][e];
      }
}

extern "C" void solve(const float *a, const float *b, float *c, int m, int n, int k) {
  dim3 grid((k + TILE - 1) / TILE, (m + TILE - 1) / TILE);
  if (n % 4 == 0 && k % 4 == 0 && ((size_t)a | (size_t)b | (size_t)c) % 16 == 0)
    multiply<true><<<grid, THREADS>>>(a, b, c, m, n, k);
  else
    multiply<false><<<grid, THREADS>>>(a, b, c, m, n, k);
}
