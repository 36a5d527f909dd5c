// A thread's own variables: used before they are set, and overrun.
#include <cuda_fp16.h>
#include <mma.h>

#include "marked.h"

// Unset, and used

CASE(sum_is_never_zeroed) {
  float sum; // WARN: uninitialized-read
  for (int k = 0; k < n; k++) sum += in[k];
  out[T] = sum;
}

CASE(tile_is_never_zeroed) {
  int tile[2][2]; // WARN: uninitialized-read
  for (int k = 0; k < n; k++)
    for (int i = 0; i < 4; i++) tile[i / 2][i % 2] += in[k + i];
  for (int i = 0; i < 4; i++) out[4 * T + i] = tile[i / 2][i % 2];
}

CASE(unrolled_sum_is_never_zeroed) {
  int sum; // BUG: uninitialized-read
  for (int k = 0; k < 4; k++) sum += in[T + k];
  out[T] = sum;
}

CASE(set_in_one_branch) {
  int sign; // BUG: uninitialized-read
  if (in[T] > 5) sign = 1;
  if (in[T] < 5) sign = -1;
  out[T] = sign;
}

CASE(maximum_starts_from_nothing) {
  int best; // BUG: uninitialized-read
  for (int k = 0; k < n; k++)
    if (in[k] > best) best = in[k];
  out[T] = best;
}

CASE(index_is_set_in_some_cases) {
  int place; // BUG: uninitialized-read
  switch (in[T] % 3) {
  case 0: place = 1; break;
  case 1: place = in[7]; break;
  }
  out[T] = in[place & 15];
}

CASE(flag_is_only_ever_raised) {
  bool found; // BUG: uninitialized-read
  for (int k = 0; k < n; k++)
    if (in[k] == 2 * T) found = true;
  if (found) atomicAdd(out, 1);
}

CASE(sum_goes_through_shared_memory) {
  __shared__ float parts[64];
  float part; // WARN: uninitialized-read
  for (int k = T; k < 4 * n; k += blockDim.x) part += in[k];
  parts[T] = part;
  __syncthreads();
  out[T] = parts[63 - T];
}

CASE(spare_lanes_go_into_a_reduction) {
  float value; // BUG: uninitialized-read
  if (T < n - 4) value = in[T];
  for (int by = 16; by; by /= 2) value += __shfl_down_sync(~0u, value, by);
  if (T % 32 == 0) out[T] = value;
}

CASE(counters_stay_in_memory) {
  int counts[16]; // BUG: uninitialized-read
  for (int k = 0; k < n; k++) counts[in[k] % 16]++;
  out[T] = counts[in[T] % 16];
}

CASE(last_element_is_left_out) {
  float window[40]; // BUG: uninitialized-read
  for (int k = 0; k < n - 25; k++) window[k] = in[k];
  out[T] = 2 * window[in[T] % 40];
}

CASE(large_array_is_half_filled) {
  char marks[1000]; // BUG: uninitialized-read
  for (int k = 0; k < 8 * n; k++) marks[k] = in[k] & 1;
  if (marks[in[T] * 15]) out[T] = 1;
}

__device__ void divide(int a, int b, int *quotient) {
  if (b) *quotient = a / b;
}

CASE(helper_leaves_it_unset) {
  int quotient; // BUG: uninitialized-read
  divide(n, in[T], &quotient);
  out[T] = quotient + 1;
}

__device__ __noinline__ void add_all(float &total, const int *in, int n) {
  for (int k = 0; k < n; k++) total += in[k];
}

CASE(function_that_is_kept_apart_adds_to_it) {
  float total; // WARN: uninitialized-read
  add_all(total, in, n);
  out[T] = total;
}

__device__ __noinline__ int twice(int x) { return 2 * x; }

CASE(passed_by_value) {
  int x; // BUG: uninitialized-read
  if (in[T]) x = in[T + 1];
  out[T] = twice(x);
}

CASE(member_is_forgotten) {
  float3 force; // WARN: uninitialized-read
  force.x = force.y = 0;
  for (int k = 0; k < n; k++) force.x += in[k], force.y += k, force.z += in[k + 1];
  out[T] = force.x + force.y + force.z;
}

__device__ float2 centre(const int *in, int n) {
  float2 sum; // WARN: uninitialized-read
  for (int k = 0; k < n; k++) sum.x += in[k], sum.y += in[k + n];
  return sum;
}

CASE(returned_struct_is_never_zeroed) { ((float2 *)out)[T] = centre(in, n); }

CASE(fragment_is_never_filled) {
  using namespace nvcuda::wmma;
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, col_major> b;
  fragment<accumulator, 16, 16, 16, float> c; // BUG: uninitialized-read
  fill_fragment(a, 1), fill_fragment(b, 2);
  for (int k = 0; k < n; k += 16) mma_sync(c, a, b, c);
  store_matrix_sync((float *)out + T / 32 * 256, c, 16, mem_row_major);
}

// Unset, and harmless

CASE(set_and_used_under_one_condition) {
  int x, y;
  if (in[T] % 3) x = in[T + 1], y = in[T + 2];
  __syncthreads();
  int product = x * y + 1;
  if (in[T] % 3 && x > 7) out[T] = product;
}

CASE(one_lane_sets_it_for_all) {
  int base;
  if (T % 32 == 0) base = atomicAdd(out, 32);
  out[1 + T] = __shfl_sync(~0u, base, 0) >= 0;
}

CASE(garbage_is_shuffled_and_selected_away) {
  int value;
  if (T < 40) value = in[T];
  int next = __shfl_down_sync(~0u, value, 1);
  out[T] = T < 39 ? next : 0;
}

CASE(garbage_rests_in_shared_memory) {
  __shared__ int tile[64];
  int value;
  if (in[T] < 40) value = in[T + 1];
  tile[T] = value + 1;
  __syncthreads();
  out[T] = tile[T % 40];
}

struct Padded {
  char tag;
  int value;
  short spare;
};

CASE(struct_is_copied_with_gaps) {
  Padded item;
  item.tag = 1, item.value = in[T];
  if (in[T] % 2) item.spare = 3;
  ((Padded *)out)[T] = item;
  float4 point;
  point.x = point.y = point.z = in[T];
  ((float4 *)out)[64 + T] = point;
}

struct Maybe {
  int value;
  bool has : 1, is_odd : 1;
};

__device__ Maybe find(const int *in, int n, int wanted) {
  Maybe result;
  result.has = false;
  for (int k = 0; k < n; k++)
    if (in[k] == wanted) result.value = k, result.has = true, result.is_odd = k % 2;
  return result;
}

CASE(member_is_guarded_by_another) {
  Maybe found = find(in, n, 3 * T), copy = found;
  out[T] = copy.has ? copy.value + copy.is_odd : -1;
}

CASE(stack_is_used_as_far_as_it_is_filled) {
  int stack[100], top = 0, sum = 0;
  for (int k = 0; k < in[T]; k++) stack[top++] = in[k];
  while (top) sum += stack[--top];
  out[T] = sum;
}

CASE(array_is_declared_in_a_loop) {
  for (int round = 1; round < n / 16; round++) {
    short sorted[24];
    for (int k = 0; k < 8 * round; k++) {
      int at = k;
      for (; at && sorted[at - 1] < in[k + T]; at--) sorted[at] = sorted[at - 1];
      sorted[at] = in[k + T];
    }
    out[T] += sorted[4 * round];
  }
}

// Overruns

__device__ void gather(float *to, const int *from, int count) {
  for (int k = 0; k <= count; k++) to[k] = from[k]; // BUG: out-of-bounds
}

CASE(helper_writes_one_too_many) {
  float window[5], spare[8];
  for (int k = 0; k < n / 8; k++) spare[k] = 1;
  gather(window, in + T, n / 12);
  out[T] = window[in[T] % 5] * spare[in[T] % 8];
}

template <int N> __device__ int sum_of(const int *values) {
  int sum = 0;
  for (int k = 0; k <= N; k++) sum += values[k]; // BUG: out-of-bounds
  return sum;
}

CASE(optimizer_would_erase_the_read) {
  int values[3] = {in[T], in[T + 1], in[T + 2]};
  out[T] = sum_of<3>(values);
}

__device__ __noinline__ void clear(int *from, int *to) {
  while (from != to) *from++ = 0; // BUG: out-of-bounds
}

CASE(function_that_is_kept_apart_walks_too_far) {
  int row[6];
  clear(row, row + n / 9);
  out[T] = row[in[T] % 6];
}

CASE(pointer_goes_before_the_start) {
  int taps[5] = {1, 2, 3, 4, 5}, *middle = taps + 2;
  out[T] = middle[in[T] % 3 - 3]; // BUG: out-of-bounds
}

CASE(swapped_rows_are_one_too_short) {
  int first[8] = {}, second[8] = {}, spare[8] = {}, *above = first, *row = second;
  for (int i = 0; i < n; i++) {
    for (int j = 1; j <= n / 8; j++) row[j] = above[j - 1] + in[i]; // BUG: out-of-bounds
    int *done = row;
    row = above, above = done;
    spare[in[i] % 8]++;
  }
  out[T] = above[T % 8] + spare[T % 8];
}

CASE(counter_is_one_past_the_end) {
  int bins[10] = {}, other[10] = {};
  for (int k = 0; k < n; k++) bins[in[k] % 11]++, other[in[k] % 10]++; // BUG: out-of-bounds
  out[T] = bins[T % 10] + other[T % 10];
}

CASE(member_of_the_element_past_the_end) {
  int2 pairs[4] = {}, other[4] = {};
  pairs[in[T] % 5].y = n, other[in[T] % 4].x = n; // BUG: out-of-bounds
  out[T] = pairs[T % 4].y + other[T % 4].x;
}

CASE(copy_is_too_long) {
  char name[8], other[8] = {};
  memcpy(name, in, n / 6); // BUG: out-of-bounds
  other[in[T] % 8] = 1;
  out[T] = name[in[T] % 8] + other[T % 8];
}

CASE(end_is_only_pointed_at) {
  int values[4] = {1, 2, 3, in[T]}, sum = 0;
  for (int *at = values; at != &values[n / 16]; at++) sum += *at;
  out[T] = sum + *(values + n / 16 - 1);
}
