// Mistakes that make no bad access, beside right code that looks like them.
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
  WIDE[T] = java % n + bernstein / 7 + (long long)fnv + (x * 73856093 ^ n * 19349663) + noise / 3.0f;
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
