// Halves, matrices and asynchronous copies under the checks; the argument names the kernel to run.
// A kernel gets one finding, at its marked line, or else none. The test defines CASES as RUN(name)
// for every kernel.
#include <cuda_pipeline.h>
#include <mma.h>

#include <cstring>

using namespace nvcuda::wmma;
using Left = fragment<matrix_a, 16, 16, 16, half, row_major>;
using Right = fragment<matrix_b, 16, 16, 16, half, row_major>;
using Sum = fragment<accumulator, 16, 16, 16, float>;

// Each array has 1024 elements, and a block has two warps.
#define CASE(name) extern "C" __global__ void name(float *out, half *unset, const half *in, int n)
#define T threadIdx.x
#define OWN_TILE (out + T / 32 * 256)

__device__ Sum square(Left a, Right b) {
  Sum sum;
  fill_fragment(sum, 0);
  mma_sync(sum, a, b, sum);
  return sum;
}

CASE(half_of_a_pair_is_unset) {
  unset[2 * T] = in[T];
  __syncthreads();
  half2 pair = ((half2 *)unset)[T];
  half2 result = __hfma2(pair, pair, __hgt2(pair, __hneg2(pair))) + __shfl_xor_sync(~0u, pair, 1);
  if (__low2float(__lowhigh2highlow(__lowhigh2highlow(result))) >= 0)
    out[T] = __hmax2(pair, result).x;
}

CASE(the_unset_half_is_used) {
  unset[2 * T] = in[T];
  __syncthreads();
  half2 pair = __ldg((half2 *)unset + T); // BUG: uninitialized-read
  out[T] = __high2float(pair * pair);
}

CASE(neighbours_write_halves_of_a_word) {
  __shared__ volatile half row[64];
  row[T] = in[T];
  row[T] = row[T];
  __syncthreads();
  half other;
  other = row[63 - T];
  unset[2 * T] = other;
  atomicAdd(&unset[2 * T], half(1));
}

CASE(bytes_of_a_word_are_unset) {
  ((char *)unset)[4 * T] = T;
  __syncthreads();
  unsigned word = __ldg((unsigned *)unset + T);
  out[T] = __vaddus4(__vabsdiffs4(word, n), __vcmpgtu4(word, n)) & 0xff;
}

CASE(a_tile_passes_through_shared_memory) {
  __shared__ __align__(32) float tiles[2][256];
  Left a;
  Right b;
  load_matrix_sync(a, in, 16);
  load_matrix_sync(b, in + 16, 40);
  store_matrix_sync(tiles[T / 32], square(a, b), 16, mem_col_major);
  out[T] = tiles[T / 32][T % 32 * 7];
}

CASE(unset_padding_reaches_only_unused_sums) {
  __shared__ __align__(32) half tile[256];
  if (T < 16) tile[T] = in[T];
  __syncthreads();
  Left a;
  Right b;
  load_matrix_sync(a, tile, 16);
  load_matrix_sync(b, in, 16);
  Sum sum = square(a, b);
  if (T < 4) out[T] = sum.x[0];
}

CASE(a_factor_is_unset) {
  Left a;
  Right b;
  load_matrix_sync(a, in, 16);
  load_matrix_sync(b, unset, 16); // BUG: uninitialized-read
  store_matrix_sync(OWN_TILE, square(a, b), 16, mem_row_major);
}

CASE(a_tile_ends_past_the_matrix) {
  Left a;
  load_matrix_sync(a, in + 16, 72); // BUG: out-of-bounds
  out[T] = a.x[2];
}

CASE(two_warps_store_one_tile) {
  Sum sum;
  fill_fragment(sum, T);
  store_matrix_sync(out, sum, 16, mem_row_major); // BUG: race
}

CASE(odd_leading_dimension) {
  Left a;
  load_matrix_sync(a, in, 17); // BUG: misaligned
  out[T] = a.x[0];
}

CASE(tile_starts_anywhere) {
  Sum sum;
  fill_fragment(sum, 1);
  store_matrix_sync(OWN_TILE + 2, sum, 16, mem_row_major); // BUG: misaligned
}

CASE(tile_is_aligned_to_16_bytes) {
  Left a;
  load_matrix_sync(a, in + 8, 16); // WARN: tile-alignment
  out[T] = a.x[0];
}

CASE(each_thread_names_a_tile) {
  Left a;
  load_matrix_sync(a, in + T % 2 * 256, 16); // BUG: warp-mask
  out[T] = a.x[0];
}

CASE(lanes_have_returned) {
  if (T >= n - 10) return;
  Left a;
  load_matrix_sync(a, in, 16); // BUG: warp-mask
  out[T] = a.x[0];
}

CASE(lanes_wait_elsewhere) {
  Left a;
  fill_fragment(a, 0);
  if (T % 32 < 16) load_matrix_sync(a, in, 16); // BUG: warp-mask
  __syncthreads();
  out[T] = a.x[0];
}

CASE(rows_are_padded_by_a_word) {
  __shared__ __align__(16) unsigned tile[64][5];
  for (int i = 0; i < 5; i++) tile[T][i] = T;
  unsigned word, row = __cvta_generic_to_shared(tile[T]);
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" // BUG: misaligned
               : "=r"(word)
               : "r"(row)
               : "memory");
  out[T] = word;
}

__device__ void fetch(float *to, const half *from) {
  __pipeline_memcpy_async(to + T, from + 2 * T, 4);
  __pipeline_commit();
}

CASE(the_newest_copy_is_still_in_flight) {
  __shared__ float tiles[2][64];
  fetch(tiles[0], in);
  fetch(tiles[1], in);
  __pipeline_wait_prior(1);
  __syncthreads();
  out[T] = tiles[0][63 - T] + 1;
  out[T] += tiles[1][63 - T]; // BUG: race
}

CASE(the_barrier_comes_before_the_wait) {
  __shared__ float tile[64];
  fetch(tile, in);
  __syncthreads();
  __pipeline_wait_prior(0);
  out[T] = tile[63 - T]; // BUG: race
}

CASE(a_copy_is_never_committed) {
  __shared__ float tile[64];
  __pipeline_memcpy_async(tile + T, in + 2 * T, 4);
  __pipeline_wait_prior(0);
  out[T] = tile[T]; // BUG: race
}

CASE(a_copy_reads_past_the_end) {
  __shared__ float4 tile[64];
  __pipeline_memcpy_async(tile + T, in + 8 * T + 520, 16); // BUG: out-of-bounds
}

int main(int, char **argv) {
  float *out;
  half *unset, *in;
  cudaMalloc(&out, 1024 * sizeof(float));
  cudaMalloc(&unset, 1024 * sizeof(half));
  cudaMalloc(&in, 1024 * sizeof(half));
  cudaMemset(in, 0, 1024 * sizeof(half));
#define RUN(name)                                                                                  \
  if (!strcmp(argv[1], #name)) name<<<1, 64>>>(out, unset, in, 64);
  CASES
  cudaDeviceSynchronize();
  cudaFree(out);
  cudaFree(unset);
  cudaFree(in);
}
