// wmma, mma.sync and ldmatrix on seeded operands: which elements each lane holds, and a hash of
// each product. The expected output comes from an H100.
#include <cuda_bf16.h>
#include <mma.h>

#include <cstdio>
#include <type_traits>

#include "operands.h"

using namespace nvcuda::wmma;
using tf32 = precision::tf32;

// Each warp has tiles of its own, whose rows are STRIDE elements apart.
const int WARPS = 8, STRIDE = 48, TILE = 32 * STRIDE, BYTES = WARPS * TILE * 8;
static void *a_tiles, *b_tiles, *c_tiles, *d_tiles;

template <class T> struct Stored { using type = T; };
template <> struct Stored<tf32> { using type = float; };

enum Style { ALIKE, SPREAD, EXTREME, STYLES };

template <class T> u64 draw(Random &random, Style style) {
  u64 bits = random.next();
  if (std::is_same<T, int>::value && style == EXTREME) return 0x7ffff000 + bits % 0x2000;
  if (std::is_integral<T>::value) return bits;
  const int size = 8 * sizeof(T), range = size == 64 ? 11 : std::is_same<T, half>::value ? 5 : 8;
  const int digits = size - 1 - range, bias = (1 << (range - 1)) - 1;
  u64 sign = bits >> 63 << (size - 1), fraction = bits & ((1ull << digits) - 1);
  if (style == ALIKE) return sign | u64(bias - random.below(2)) << digits | fraction;
  if (style == SPREAD) return sign | u64(bias + 5 - random.below(16)) << digits | fraction;
  int choice = random.below(200);
  if (choice < 2) return sign | u64(2 * bias + 1) << digits | (size < 64 ? choice : 0);
  if (choice < 100) return sign;
  return sign | u64(choice < 150 ? choice % 3 : random.below(2 * bias + 1)) << digits | fraction;
}

template <class T> void fill(void *tiles, Random &random, Style style) {
  std::vector<T> values(WARPS * TILE);
  for (T &value : values) value = from_bits<T>(draw<T>(random, style));
  cudaMemcpy(tiles, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
}

static u32 hash_of_results() {
  static u64 words[BYTES / 8];
  cudaError_t status = cudaMemcpy(words, d_tiles, BYTES, cudaMemcpyDeviceToHost);
  cudaMemset(d_tiles, 0, BYTES);
  u64 hash = status;
  for (u64 word : words) hash = scramble(hash + word + 1);
  return u32(hash);
}

template <class T, class C, class D>
void print_products(const char *name, void (*kernel)(const T *, const T *, const C *, D *)) {
  printf("%s:", name);
  for (int style = 0; style < STYLES; style++) {
    Random random;
    fill<T>(a_tiles, random, Style(style));
    fill<T>(b_tiles, random, Style(style));
    fill<C>(c_tiles, random, Style(style));
    kernel<<<WARPS, 32>>>((T *)a_tiles, (T *)b_tiles, (C *)c_tiles, (D *)d_tiles);
    printf(" %08x", hash_of_results());
  }
  printf("\n");
}

template <int M, int N, int K, class T, class C, class D, class A, class B, bool saturates = false,
          class S = typename Stored<T>::type>
__global__ void product(const S *a, const S *b, const C *c, D *d) {
  fragment<matrix_a, M, N, K, T, A> left;
  fragment<matrix_b, M, N, K, T, B> right;
  fragment<accumulator, M, N, K, C> addend;
  fragment<accumulator, M, N, K, D> sum;
  const int start = blockIdx.x * TILE;
  load_matrix_sync(left, a + start, STRIDE);
  load_matrix_sync(right, b + start, STRIDE);
  load_matrix_sync(addend, c + start, STRIDE, blockIdx.x & 1 ? mem_col_major : mem_row_major);
  if constexpr (saturates)
    mma_sync(sum, left, right, addend, true);
  else
    mma_sync(sum, left, right, addend);
  store_matrix_sync(d + start, sum, STRIDE, blockIdx.x & 2 ? mem_col_major : mem_row_major);
}

// Gives each element of a fragment as its place in the tile.
template <class Use, int M, int N, int K, class T, class Layout> __global__ void places(int *out) {
  using S = typename Stored<T>::type;
  __shared__ __align__(32) S tiles[2][32 * 32];
  for (int i = threadIdx.x; i < 32 * 32; i += 32) {
    tiles[0][i] = S(float(i >> 5));
    tiles[1][i] = S(float(i % 32));
  }
  __syncthreads();
  for (int axis = 0; axis < 2; axis++) {
    fragment<Use, M, N, K, T, Layout> part;
    if constexpr (std::is_void<Layout>::value)
      load_matrix_sync(part, tiles[axis], 32, mem_row_major);
    else
      load_matrix_sync(part, tiles[axis], 32);
    out[2000] = part.num_elements;
    for (int i = 0; i < part.num_elements; i++)
      out[threadIdx.x * 32 + 2 * i + axis] = int(float(part.x[i]));
  }
}

static void print_places(const char *name, void (*kernel)(int *)) {
  static int out[2001];
  kernel<<<1, 32>>>((int *)d_tiles);
  cudaMemcpy(out, d_tiles, sizeof out, cudaMemcpyDeviceToHost);
  printf("%s: %08x, lane 6 has", name, hash_of_results());
  for (int i = 0; i < out[2000]; i++) printf(" %d,%d", out[192 + 2 * i], out[193 + 2 * i]);
  printf("\n");
}

#define PRODUCT(...) print_products(#__VA_ARGS__, product<__VA_ARGS__>);
#define PLACES(...) print_places(#__VA_ARGS__, places<__VA_ARGS__>);
// clang-format off
#define FACTORS(M, N, K, T, Layout)                                                                \
  PLACES(matrix_a, M, N, K, T, Layout) PLACES(matrix_b, M, N, K, T, Layout)
#define SHAPE(M, N, A, B)                                                                          \
  FACTORS(M, N, 16, half, A) FACTORS(M, N, 16, nv_bfloat16, B) FACTORS(M, N, 16, signed char, A)   \
  PLACES(accumulator, M, N, 16, float, void) PLACES(accumulator, M, N, 16, half, void)             \
  PLACES(accumulator, M, N, 16, int, void) PRODUCT(M, N, 16, half, float, float, A, B)             \
  PRODUCT(M, N, 16, half, half, half, B, A) PRODUCT(M, N, 16, nv_bfloat16, float, float, A, A)     \
  PRODUCT(M, N, 16, signed char, int, int, B, B)
// clang-format on

// %0 to %3 are d, %4 to %7 are a, %8 and %9 are b, and %10 to %13 are c.
#define MMA(name, T, C, form, operands)                                                            \
  __global__ void name(const T *left, const T *right, const C *addend, C *sum) {                   \
    int i = blockIdx.x * 32 + threadIdx.x;                                                         \
    uint4 a = ((uint4 *)left)[i], b = ((uint4 *)right)[i], c = ((uint4 *)addend)[i], d = {};       \
    asm volatile("mma.sync.aligned." form " " operands ";"                                         \
                 : "+r"(d.x), "+r"(d.y), "+r"(d.z), "+r"(d.w)                                      \
                 : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y), "r"(c.x), "r"(c.y), \
                   "r"(c.z), "r"(c.w));                                                            \
    ((uint4 *)sum)[i] = d;                                                                         \
  }
#define D4 "{%0, %1, %2, %3}, "
#define C4 ", {%10, %11, %12, %13}"
#define LONG "{%4, %5, %6, %7}, {%8, %9}"
#define SHORT "{%4, %5}, {%8}"

MMA(k16_half, half, float, "m16n8k16.row.col.f32.f16.f16.f32", D4 LONG C4)
MMA(k8_half, half, float, "m16n8k8.row.col.f32.f16.f16.f32", D4 SHORT C4)
MMA(k16_into_half, half, half, "m16n8k16.row.col.f16.f16.f16.f16", "{%0, %1}, " LONG ", {%10, %11}")
MMA(k8_into_half, half, half, "m16n8k8.row.col.f16.f16.f16.f16", "{%0, %1}, " SHORT ", {%10, %11}")
MMA(k16_bfloat, nv_bfloat16, float, "m16n8k16.row.col.f32.bf16.bf16.f32", D4 LONG C4)
MMA(k8_bfloat, nv_bfloat16, float, "m16n8k8.row.col.f32.bf16.bf16.f32", D4 SHORT C4)
MMA(k32_bytes, u8, int, "m16n8k32.row.col.s32.s8.u8.s32", D4 LONG C4)
MMA(k32_saturating, u8, int, "m16n8k32.row.col.satfinite.s32.s8.s8.s32", D4 LONG C4)
MMA(k16_bytes, u8, int, "m16n8k16.row.col.s32.u8.s8.s32", D4 SHORT C4)
MMA(m8_bytes, u8, int, "m8n8k16.row.col.s32.s8.s8.s32", "{%0, %1}, {%4}, {%8}, {%10, %11}")

__global__ void doubles(const double *a, const double *b, const double *c, double *d) {
  int i = blockIdx.x * 32 + threadIdx.x;
  asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%4, %5};"
               : "=d"(d[2 * i]), "=d"(d[2 * i + 1])
               : "d"(a[i]), "d"(b[i]), "d"(c[2 * i]), "d"(c[2 * i + 1]));
}

#define MOVE(text)                                                                                 \
  asm volatile(text ";"                                                                            \
               : "+r"(v.x), "+r"(v.y), "+r"(v.z), "+r"(v.w)                                        \
               : "r"(row), "l"(generic)                                                            \
               : "memory");                                                                        \
  __syncwarp();                                                                                    \
  *out = v, out += 32;

__global__ void moves(const half *a, const half *, const half *, half *d) {
  __shared__ uint4 tile[32];
  uint4 v = tile[threadIdx.x] = ((const uint4 *)a)[threadIdx.x];
  uint4 *out = (uint4 *)d + blockIdx.x * 384 + threadIdx.x, *generic = &tile[threadIdx.x * 5 % 32];
  u32 row = __cvta_generic_to_shared(generic);
  __syncwarp();
  MOVE("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%4]")
  MOVE("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%4]")
  MOVE("ldmatrix.sync.aligned.m8n8.x4.b16 {%0, %1, %2, %3}, [%5]")
  MOVE("ldmatrix.sync.aligned.x4.trans.m8n8.shared.b16 {%0, %1, %2, %3}, [%4]")
  MOVE("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1")
  MOVE("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%4], {%0, %1, %2, %3}")
  MOVE("stmatrix.sync.aligned.m8n8.x2.trans.shared.b16 [%4], {%3, %2}")
  *out = tile[threadIdx.x];
}

int main() {
  for (void **tiles : {&a_tiles, &b_tiles, &c_tiles, &d_tiles}) cudaMalloc(tiles, BYTES);
  cudaMemset(d_tiles, 0, BYTES);
  print_products("k16_half", k16_half);
  print_products("k8_half", k8_half);
  print_products("k16_into_half", k16_into_half);
  print_products("k8_into_half", k8_into_half);
  print_products("k16_bfloat", k16_bfloat);
  print_products("k8_bfloat", k8_bfloat);
  print_products("k32_bytes", k32_bytes);
  print_products("k32_saturating", k32_saturating);
  print_products("k16_bytes", k16_bytes);
  print_products("m8_bytes", m8_bytes);
  print_products("m8n8k4.row.col.f64.f64.f64.f64", doubles);
  print_products("ldmatrix, movmatrix and stmatrix", moves);

  SHAPE(16, 16, row_major, col_major)
  SHAPE(32, 8, col_major, row_major)
  SHAPE(8, 32, row_major, col_major)
  FACTORS(16, 16, 8, tf32, row_major)
  FACTORS(8, 8, 4, double, row_major)
  PLACES(accumulator, 16, 16, 8, float, void)
  PLACES(accumulator, 8, 8, 4, double, void)
  PRODUCT(16, 16, 16, half, half, float, row_major, row_major)
  PRODUCT(16, 16, 16, half, float, half, col_major, col_major)
  PRODUCT(16, 16, 16, unsigned char, int, int, row_major, row_major)
  PRODUCT(16, 16, 16, signed char, int, int, row_major, col_major, true)
  PRODUCT(16, 16, 8, tf32, float, float, row_major, col_major)
  PRODUCT(16, 16, 8, tf32, float, float, col_major, row_major)
  PRODUCT(8, 8, 4, double, double, double, row_major, col_major)
  PRODUCT(8, 8, 4, double, double, double, col_major, row_major)
  for (void *tiles : {a_tiles, b_tiles, c_tiles, d_tiles}) cudaFree(tiles);
}
