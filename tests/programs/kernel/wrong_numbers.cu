// BUG in each marked kernel, though none makes a bad access. The rest are right, and look alike.
#include <cooperative_groups.h>

#include "marked.h"

#define WIDE ((long long *)out)

// Overflow

CASE(product_is_widened) {
  int side = 2000 * in[T];
  WIDE[T] = side * side; // WARN: int-overflow
}

CASE(sum_is_widened) {
  int sum = 0;
  for (int k = 0; k < n; k++) sum += in[k] * 2000000; // WARN: int-overflow
  WIDE[T] = sum;
}

__device__ int area(int width, int height) {
  return width * height; // WARN: int-overflow
}

CASE(helpers_product_is_converted) { ((float *)out)[T] = area(1000 * n, 1000 * in[T]); }

CASE(mean_of_two) {
  int low = 2000000000 - n, high = low + in[T];
  out[T] = (low + high) / 2; // WARN: int-overflow
}

CASE(factorial) {
  int product = 1;
  for (int k = 2; k <= in[T] % 16; k++) product *= k; // WARN: int-overflow
  out[T] = product;
}

CASE(square_is_compared) {
  int distance = 1000 * in[T];
  if (distance * distance < n) out[T] = 1; // WARN: int-overflow
}

CASE(product_is_guarded) {
  int side = 2000 * in[T];
  WIDE[T] = side < 46341 ? side * side : (long long)side * side;
}

__device__ int next(int &seed) { return seed = seed * 1103515245 + 12345; }

CASE(generators_wrap_on_purpose) {
  int seed = T + n, state = seed, factor = 26007 * n + 77;
  float sum = 0;
  for (int k = 0; k < n; k++) {
    state = factor * state + n;
    sum += next(seed) / 2147483648.0f + state % 100;
  }
  out[T] = sum;
}

CASE(hashes_wrap_on_purpose) {
  int java = 0, bernstein = 5381, fnv = n, x = in[T] * n * n;
  for (int k = 0; k < n; k++) {
    java = 31 * java + in[k];
    bernstein = (bernstein << 5) + bernstein + in[k];
    fnv = (fnv ^ in[k]) * 16777619;
  }
  int noise = (x * (x * x * 15731 + 789221) + 1376312589) & 0x7fffffff;
  WIDE[T] =
      java % n + bernstein / 7 + (long long)fnv + (x * 73856093 ^ n * 19349663) + noise / 3.0f;
}

// Barriers

CASE(barrier_is_inside_the_trees_branch) {
  __shared__ int part[64];
  part[T] = in[T];
  __syncthreads();
  for (int s = n / 2; s > 0; s /= 2)
    if (T < s) {
      part[T] += part[T + s];
      __syncthreads(); // WARN: barrier-divergence
    }
  if (T == 0) *out = part[0];
}

CASE(threads_leave_the_loop_at_different_times) {
  auto block = cooperative_groups::this_thread_block();
  for (int i = block.thread_rank(); i < n + 10; i += n) {
    out[i] = in[i];
    block.sync(); // WARN: barrier-divergence
  }
}

CASE(threads_go_on_to_the_next_trip) {
  for (int s = n / 2; s > 0; s /= 2) {
    if (T >= s) continue;
    out[T] += in[T + s];
    __syncthreads(); // WARN: barrier-divergence
  }
}

__device__ void publish(int *out) {
  out[T] = 1;
  __syncthreads(); // WARN: barrier-divergence
}

CASE(helper_with_a_barrier_is_called_by_one_warp) {
  if (T < n / 2) publish(out);
}

CASE(spare_threads_return_early) {
  __shared__ int tile[64];
  int i = blockIdx.x * blockDim.x + T;
  if (i >= n - 10) return;
  for (int round = 0; round < n / 16; round++) {
    tile[T] = in[i] + round;
    if (n > 1) __syncthreads();
    out[i] = tile[0];
    __syncthreads();
  }
}

CASE(spare_threads_return_in_an_else) {
  if (T < n - 10) {
    __syncthreads();
    out[T] = 1;
  } else {
    return;
  }
}

CASE(condition_holds_for_all) {
  if (T < n) __syncthreads();
  out[T] = 1;
}

// Trees

CASE(tree_over_48) {
  __shared__ int part[64];
  part[T] = in[T];
  __syncthreads();
  for (int s = (n - 16) / 2; s > 0; s /= 2) { // WARN: dropped-value
    if (T < s) part[T] += part[T + s];
    __syncthreads();
  }
  if (T == 0) *out = part[0];
}

CASE(unrolled_maximum_over_60) {
  extern __shared__ float best[];
  best[T] = in[T];
  __syncthreads();
  for (int s = 30; s > 0; s >>= 1) { // WARN: dropped-value
    if (T < s) best[T] = fmaxf(best[T], best[T + s]);
    __syncthreads();
  }
  out[T] = best[0];
}

CASE(maximum_is_stored_under_a_condition) {
  __shared__ int best[64];
  best[T] = in[T] % 7;
  for (int s = (n - 8) / 2; s > 0; s /= 2) { // WARN: dropped-value
    __syncthreads();
    if (T < s && best[T + s] > best[T]) best[T] = best[T + s];
  }
  if (T == 0) *out = best[0];
}

CASE(threads_keep_their_own_sums) {
  __shared__ int part[64];
  int sum = part[T] = in[T];
  for (int s = (n - 16) / 2; s > 0; s /= 2) { // WARN: dropped-value
    __syncthreads();
    if (T < s) part[T] = sum = sum + part[T + s];
  }
  if (T == 0) *out = sum;
}

CASE(shuffles_finish_a_ragged_tree) {
  __shared__ int part[64];
  int sum = part[T] = in[T];
  for (int s = n / 2; s > 4; s /= 2) {
    __syncthreads();
    if (T < s && T + s < n - 21) part[T] = sum = sum + part[T + s];
  }
  __syncthreads();
  if (T < 4) sum += part[T + 4];
  for (int by = 2; by; by /= 2) sum += __shfl_down_sync(~0u, sum, by);
  if (T == 0) *out = sum;
}

CASE(neighbours_are_joined_first) {
  __shared__ int part[64];
  int sum = part[T] = in[T];
  for (int s = 1; s < n; s *= 2) {
    __syncthreads();
    if (T % (2 * s) == 0 && T + s < n - 21) part[T] = sum = sum + part[T + s];
  }
  if (T == 0) *out = sum;
}

CASE(tree_ends_early) {
  __shared__ double part[64];
  part[T] = in[T];
  __syncthreads();
  for (int s = blockDim.x / 2; s > 1; s /= 2) { // WARN: dropped-value
    if (T < s) part[T] += part[T + s];
    __syncthreads();
  }
  if (T == 0) *out = part[0];
}

CASE(halves_are_rounded_up) {
  __shared__ int part[64];
  part[T] = in[T];
  for (int count = n - 19; count > 1; count = (count + 1) / 2) {
    __syncthreads();
    if (T < count / 2) part[T] += part[T + (count + 1) / 2];
  }
  if (T == 0) *out = part[0];
}

CASE(odd_element_is_added_apart) {
  __shared__ int part[64];
  part[T] = in[T];
  for (int count = n - 19; count > 1; count /= 2) {
    __syncthreads();
    if (T < count / 2) part[T] += part[T + count / 2];
    if (T == 0 && count % 2) part[0] += part[count - 1];
  }
  if (T == 0) *out = part[0];
}

CASE(spare_rows_are_not_read) {
  __shared__ int rows[4][16];
  rows[T / 16][T % 16] = in[T];
  for (int s = n / 8; s > 0; s /= 2) {
    __syncthreads();
    if (T % 16 < s) rows[T / 16][T % 16] += rows[T / 16][T % 16 + s];
  }
  __syncthreads();
  if (T < n / 64) out[T] = rows[T][0];
}

CASE(scan_of_which_only_the_end_is_read) {
  __shared__ int sums[64];
  sums[T] = in[T];
  for (int s = 1; s < n; s *= 2) {
    __syncthreads();
    int sum = T >= s ? sums[T] + sums[T - s] : sums[T];
    __syncthreads();
    if (T >= s) sums[T] = sum;
  }
  __syncthreads();
  if (T == 0) *out = sums[n - 1];
}

// Dynamic shared memory

CASE(two_arrays_are_taken_for_separate_ones) {
  extern __shared__ float values[];
  extern __shared__ float weights[]; // WARN: shared-alias
  float *value = values + T, *weight = weights + T;
  *value = in[T];
  *weight = 0.5f;
  out[T] = *value * *weight;
}

CASE(two_arrays_are_both_cleared_and_added_to) {
  extern __shared__ float totals[];
  extern __shared__ int counts[]; // WARN: shared-alias
  totals[T] = 0, counts[T] = 0;
  __syncthreads();
  atomicAdd(&totals[in[T] % 8], 1.5f), atomicAdd(&counts[in[T] % 8], 1);
  __syncthreads();
  out[T] = totals[T] + counts[T];
}

CASE(two_names_for_different_parts_and_phases) {
  extern __shared__ float reals[];
  extern __shared__ int whole[];
  reals[T] = in[T], whole[n + T] = T;
  __syncthreads();
  int sum = reals[T / 2] + whole[n + T / 2];
  __syncthreads();
  whole[T] = sum;
  __syncthreads();
  out[T] = whole[n - 1 - T];
}
