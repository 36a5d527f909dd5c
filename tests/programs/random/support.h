// What every program of tests/e2e/random_kernels shares: the names that its kernels use, and the
// launch that prints a hash of all that one of them wrote.
#pragma once
#include <stdint.h>
#include <stdio.h>

#include <vector>

#pragma clang diagnostic ignored "-Wtautological-compare"
#pragma clang diagnostic ignored "-Wparentheses-equality"

typedef uint8_t u8;
typedef int8_t i8;
typedef uint16_t u16;
typedef int16_t i16;
typedef uint32_t u32;
typedef int32_t i32;
typedef unsigned long long u64;
typedef long long i64;

#ifdef __HIP_PLATFORM_AMD__
enum { LANES = 64, LANE_BITS = 6 };
typedef u64 Mask;
#else
enum { LANES = 32, LANE_BITS = 5 };
typedef u32 Mask;
#endif

// The input reaches REACH of the widest elements each way. A thread owns CELLS of the output.
enum { REACH = 1 << 17, WIDEST = 16, CELLS = 4, COUNTERS = 64 };

struct Scalars {
  u8 p0;
  i16 p1;
  i32 p2;
  u32 p3;
  i64 p4;
  i32 small; // from 1 to 8
};

#define PARAMETERS const char *input, char *cells, u32 *counters, u64 *results, Scalars p
#define ARGUMENTS input, cells, counters, results, p
// A launch along x alone is FLAT, and has the usual index, which the decoder knows.
#define PLACE(FLAT)                                                                                \
  const i32 tx = threadIdx.x, ty = threadIdx.y, tz = threadIdx.z;                                  \
  const i32 bx = blockIdx.x, by = blockIdx.y, width = blockDim.x;                                  \
  const i32 n = (FLAT) ? width : blockDim.x * blockDim.y * blockDim.z;                             \
  const i32 b = (FLAT) ? bx : bx + gridDim.x * (by + gridDim.y * blockIdx.z);                      \
  const i32 t = (FLAT) ? tx : tx + width * (ty + blockDim.y * tz);                                 \
  const i32 lane = t & (LANES - 1), warp = t >> LANE_BITS;                                         \
  const i32 g = b * n + t, total = n * gridDim.x * gridDim.y * gridDim.z;                          \
  Mask m0 = n - warp * LANES >= LANES ? ~Mask(0) : (Mask(1) << (n & (LANES - 1))) - 1;

template <typename T> __device__ T divisor(T x) { return x == 0 || x == (T)-1 ? (T)7 : x; }

template <typename T> __device__ void fill_but_one(T *data, int size, int hole, int t, int n) {
  for (int i = t; i < size; i += n)
    if (i != hole) data[i] = (T)i;
  __syncthreads();
}

static u64 mix(u64 x) {
  x = (x + 1) * 0x9e3779b97f4a7c15;
  return (x ^ x >> 29) * 0xbf58476d1ce4e5b9;
}

static const char *the_input() {
  static char *input;
  if (input) return input + REACH * WIDEST;
  std::vector<u64> words(2 * REACH * WIDEST / 8);
  for (size_t i = 0; i < words.size(); i++) words[i] = mix(i);
  cudaMalloc(&input, words.size() * 8);
  cudaMemcpy(input, words.data(), words.size() * 8, cudaMemcpyHostToDevice);
  return input + REACH * WIDEST;
}

static void *zeroed(size_t words) {
  void *memory;
  cudaMalloc(&memory, words * 8);
  cudaMemset(memory, 0, words * 8);
  return memory;
}

static void print_and_free(void *memory, size_t count) {
  std::vector<u64> words(count);
  cudaMemcpy(words.data(), memory, count * 8, cudaMemcpyDeviceToHost);
  cudaFree(memory);
  u64 hash = 0;
  for (size_t i = 0; i < count; i++) hash += mix(words[i] ^ mix(i));
  printf(" %016llx", hash);
}

static void launch(const char *name, void (*kernel)(PARAMETERS), dim3 grid, dim3 block,
                   size_t shared_bytes, Scalars p) {
  const char *input = the_input();
  size_t total = (size_t)grid.x * grid.y * grid.z * block.x * block.y * block.z;
  char *cells = (char *)zeroed(total * CELLS);
  u32 *counters = (u32 *)zeroed(COUNTERS / 2);
  u64 *results = (u64 *)zeroed(total);
  kernel<<<grid, block, shared_bytes>>>(ARGUMENTS);
  printf("%s %s", name, cudaGetErrorName(cudaGetLastError()));
  print_and_free(results, total);
  print_and_free(cells, total * CELLS);
  print_and_free(counters, COUNTERS / 2);
  printf("\n");
}

// `cells` has `count` elements, of which all but the one at `hole` are written.
static void launch_on_array(void (*kernel)(PARAMETERS), dim3 grid, dim3 block, size_t bytes,
                            size_t count, int hole) {
  char *cells;
  cudaMalloc(&cells, count * bytes);
  if (hole > 0) cudaMemset(cells, 0, hole * bytes);
  cudaMemset(cells + (hole + 1) * bytes, 0, (count - hole - 1) * bytes);
  u64 *results = (u64 *)zeroed((size_t)grid.x * grid.y * grid.z * block.x * block.y * block.z);
  kernel<<<grid, block>>>(the_input(), cells, NULL, results, Scalars{0, 0, 0, 0, 0, 3});
  cudaFree(results);
  cudaFree(cells);
}
