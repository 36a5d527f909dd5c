// One bug in each kernel; the argument names the kernel to run. The finding's first location must
// be on a line marked with its kind. A kernel without a mark must get no finding. The test defines
// CASES as RUN(name) for every kernel.
#include <cstdio>
#include <cstring>

#define CASE(name) extern "C" __global__ void name(int *out, int *unset, const int *in, int n)
#define T threadIdx.x

// Overruns

CASE(far_past_the_end) { out[T + n * 8000000LL] = 1; } // BUG: out-of-bounds

CASE(unsigned_index_wraps) { out[T] = in[T - 1]; } // BUG: out-of-bounds

// The optimizer would move each of these loads away from its line.
CASE(read_before_the_guard) {
  int value = in[T + n + 1]; // BUG: out-of-bounds
  if (T + 1 < n) out[T] = 2 * value;
}

CASE(read_is_used_in_one_arm) {
  int right = in[T + n + 1]; // BUG: out-of-bounds
  int sum = right + in[T];
  out[T] = T < 5 ? n : sum * sum / n;
}

CASE(read_is_the_same_in_every_trip) {
  int sum = 0;
  for (int k = 0; k < n; k++) {
    int weight = in[k];
    sum += weight * in[3 * T]; // BUG: out-of-bounds
  }
  out[T] = sum;
}

__device__ void add_up(int *__restrict__ totals, const int *__restrict__ in, int n) {
  for (int k = 0; k < n; k++) {
    int weight = in[k];
    totals[3 * T] += weight; // BUG: out-of-bounds
  }
}

CASE(total_stays_in_a_register) { add_up(out, in, n); }

CASE(read_starts_both_arms) {
  if (T & in[0]) {
    out[T] = in[3 * T] + 1; // BUG: out-of-bounds
  } else {
    out[T + n] = in[3 * T] / n; // BUG: out-of-bounds
  }
}

CASE(member_past_the_end) {
  int3 *points = (int3 *)out;
  points[T].z = 1; // BUG: out-of-bounds
}

CASE(into_the_next_shared_array) {
  __shared__ int first[64], second[64];
  second[T] = 0;
  first[T + n / 64] = 1; // BUG: out-of-bounds
  __syncthreads();
  out[T] = second[T] + first[5];
}

CASE(far_past_shared_through_a_pointer) {
  __shared__ int tile[64];
  int *volatile at = tile;
  at[T + n * 1000] = 1; // BUG: out-of-bounds
}

CASE(erased_constant_overrun) {
  int few[4] = {1, 2, 3, 4};
  few[4] = n; // BUG: out-of-bounds
  out[T] = few[T % 4];
}

CASE(erased_loop_overrun) {
  int few[4], sum = 0;
  for (int i = 0; i <= 4; i++) few[i] = in[i]; // BUG: out-of-bounds
  for (int i = 0; i < 4; i++) sum += few[i];
  out[T] = sum;
}

__device__ __noinline__ void fill(int *to, int count) {
  for (int i = 0; i < count; i++) to[i] = i; // BUG: out-of-bounds
}
CASE(local_through_a_pointer) {
  int few[8];
  fill(few, n);
  out[T] = few[T % 8];
}

CASE(past_a_row) {
  __shared__ int tile[8][8];
  tile[0][T] = T; // WARN: out-of-bounds
  __syncthreads();
  out[T] = tile[T / 8][T % 8];
}

CASE(address_past_the_end_is_no_access) {
  __shared__ int tile[16];
  int *mine = &tile[T], *also = tile + T;
  if (T < 16) *mine = 1;
  __syncthreads();
  out[T] = T < 16 ? *also : 0;
}

CASE(null_pointer) { (n ? (int *)(size_t)in[0] : out)[T] = 1; } // BUG: out-of-bounds

CASE(constant_null_pointer) {
  int *nothing = nullptr;
  nothing[T] = 1; // BUG: out-of-bounds
}

__device__ int forgets_to_return(int *to) { to[T + 1000] = 1; } // BUG: out-of-bounds
CASE(function_without_return_still_runs) { forgets_to_return(out); }

CASE(misaligned_shared) {
  __shared__ char bytes[512];
  *(volatile int *)(bytes + 4 * T + n / 64) = 1; // BUG: misaligned
}

CASE(heap_overrun) {
  int *piece = (int *)malloc(4 * sizeof(int));
  ((volatile int *)piece)[n / 16] = 1; // BUG: out-of-bounds
  free(piece);
}

CASE(heap_after_free) {
  int *volatile piece = (int *)malloc(sizeof(int));
  *piece = 1;
  free(piece);
  out[T] = *piece; // BUG: use-after-free
}

CASE(heap_is_used_again_without_races) {
  int sum = 0;
  for (int i = 0; i < 100; i++) {
    int *volatile piece = (int *)malloc(sizeof(int));
    *piece = T + i;
    sum += *piece;
    free(piece);
  }
  out[T] = sum;
}

__device__ __noinline__ int descend(int depth) {
  return depth == -1 ? 0 : descend(depth + 2) * 3 + depth; // BUG: out-of-bounds
}
CASE(endless_recursion) { out[T] = descend(n); }

CASE(one_of_two_like_branches_overruns) {
  if (T % 2) {
    unset[T + n] = T;
  } else {
    out[T * n / 31] = 2; // BUG: out-of-bounds
  }
}

// Undefined values

CASE(never_written_shared) {
  __shared__ int tile[64];
  out[T] = tile[T] + 1; // BUG: uninitialized-read
}

CASE(unset_decides_a_branch) {
  if (unset[T] > 0) out[T] = 1; // BUG: uninitialized-read
}

CASE(unset_is_doubled) { out[T] = 2 * unset[T]; } // BUG: uninitialized-read

CASE(unset_is_printed) {
  if (T == 0) printf("%d\n", unset[3]); // BUG: uninitialized-read
}

CASE(unset_is_copied_and_then_used) {
  __shared__ int tile[64];
  tile[T] = unset[T]; // BUG: uninitialized-read
  __syncthreads();
  out[T] = tile[63 - T] + 1;
}

// The running sums of 40 values, in a tile of 64.
__device__ int running_sum(const int *in) {
  __shared__ int tile[64];
  if (T < 40) tile[T] = in[T];
  for (int gap = 1; gap < 64; gap *= 2) {
    __syncthreads();
    int sum = tile[T] + (T >= gap ? tile[T - gap] : 0);
    __syncthreads();
    tile[T] = sum;
  }
  __syncthreads();
  return tile[T];
}

CASE(sums_of_a_tiles_unset_end_are_dropped) {
  int sum = running_sum(in);
  if (T < 40) out[T] = sum;
}

CASE(sum_of_unset_leaves_a_tile_as_a_copy) {
  __shared__ int tile[64], sums[64];
  sums[T] = tile[T] + 1; // BUG: uninitialized-read
  __syncthreads();
  out[T] = sums[63 - T];
}

CASE(one_unset_bit_passes_through_a_tile) {
  __shared__ unsigned char signs[64];
  signs[T] = (unsigned)unset[T] >> 31; // BUG: uninitialized-read
  __syncthreads();
  out[T] = signs[63 - T];
}

CASE(unset_is_shuffled_and_then_used) {
  int value = unset[T]; // BUG: uninitialized-read
  out[T] = __shfl_xor_sync(0xffffffffu, value, 1) + 1;
}

CASE(unset_is_only_copied_or_dropped) {
  int value = ((volatile int *)unset)[T];
  unset[T + 64] = value;
  out[T] = n < 0 ? value + 1 : 0;
}

CASE(written_half_of_a_word) {
  ((short *)unset)[2 * T] = 7;
  __syncthreads();
  out[T] = (unset[63 - T] & 0xffff) + 1;
}

struct alignas(8) Padded {
  char tag;
  int value;
};
CASE(field_beside_padding_decides_a_branch) {
  Padded *items = (Padded *)unset;
  items[T].tag = 1;
  items[T].value = T - 9;
  __syncthreads();
  long long whole = *(volatile long long *)&items[63 - T];
  if ((int)(whole >> 32) < 0) out[T] = 1;
  if ((int)(whole >> 32) > 20) out[T + 64] = (char)whole;
}

CASE(exchange_initializes) {
  atomicExch(&unset[T], 1);
  out[T] = unset[T] + 1;
}

// Races

CASE(racing_read_is_not_also_unset) {
  __shared__ int tile[64];
  tile[T] = T;
  out[T] = tile[63 - T] + 1; // BUG: race
}

CASE(overwritten_before_it_is_read) {
  __shared__ int tile[64];
  for (int round = 0; round < n; round++) {
    tile[T] = in[round] + T;
    __syncthreads();
    out[T] += tile[63 - T]; // BUG: race
  }
}

CASE(guarded_reads_stay_guarded) {
  __shared__ int own, pair[2];
  if (T == 0) own = pair[1] = in[0];
  __syncwarp();
  int sum = T < 32 ? pair[1] : 7;
  for (int i = 0; i < n; i++)
    if (T == 0) sum += own * in[i];
  out[T] = sum;
}

CASE(leader_alone_sets_what_is_shuffled) {
  if (T % 3 == 0) return;
  unsigned mask = __activemask(), lane = T % 32, leader = __ffs(mask) - 1;
  int start;
  if (lane == leader) start = atomicAdd(out, __popc(mask));
  start = __shfl_sync(mask, start, leader);
  unset[start + __popc(mask & ((1u << lane) - 1))] = T;
}

CASE(different_values) { out[0] = T; } // BUG: race

CASE(neighbouring_bytes_and_equal_values) {
  ((char *)unset)[T] = T;
  out[0] = 1;
}

CASE(syncwarp_of_half_the_lanes) {
  __shared__ int tile[64];
  tile[T] = T;
  __syncwarp(T % 32 < 16 ? 0xffffu : 0xffff0000u);
  out[T] = tile[T ^ 1];
  out[T] += tile[T ^ 16]; // BUG: race
}

CASE(lock_without_fences) {
  if (T % 32) return;
  while (atomicCAS(&out[1], 0, 1)) continue;
  out[0]++; // BUG: race
  atomicExch(&out[1], 0);
}

CASE(fence_for_the_block_only_in_blocks) {
  if (T) return;
  out[1 + blockIdx.x] = 5;
  __threadfence_block();
  if (atomicAdd(out, 1) != 1) return;
  __threadfence_block();
  out[3] = out[1 + (blockIdx.x ^ 1)]; // BUG: race
}

CASE(last_one_resets_the_counter_in_blocks) {
  __shared__ bool is_last;
  volatile int *parts = out + 1;
  if (T == 0) {
    parts[blockIdx.x] = 5;
    __threadfence();
    is_last = atomicAdd(out, 1) == 1;
  }
  __syncthreads();
  if (is_last && T == 40) out[3] = parts[0] + parts[1], out[0] = 0;
}

CASE(counter_is_reset_without_a_ticket_in_blocks) {
  if (T) return;
  __threadfence();
  atomicAdd(out, 1);
  if (blockIdx.x == 1) out[0] = 0; // BUG: race
}

CASE(first_one_resets_the_counter_in_blocks) {
  if (T) return;
  __threadfence();
  if (atomicAdd(out, 1) != 0) return; // BUG: race
  out[0] = 8;                         // BUG: race
}

CASE(block_atomic_in_blocks) { atomicAdd_block(out, 1); } // BUG: race

// Meetings

CASE(barriers_in_both_branches) {
  if (T < 16) {
    out[T] = 1;
    __syncthreads(); // BUG: barrier-divergence
  } else {
    __syncthreads(); // BUG: barrier-divergence
    out[T] = 2;
  }
}

CASE(exited_threads_hold_up_no_barrier) {
  if (T >= 40) return;
  __syncthreads();
  out[T] = 1;
}

CASE(outside_its_mask) { out[T] = __shfl_sync(0xffffu, in[T], 0); } // BUG: warp-mask

CASE(mask_names_absent_lanes) {
  int value = in[T];
  if (T % 32 < 16) value += __shfl_xor_sync(0xffffffffu, value, 1); // BUG: warp-mask
  __syncthreads();
  out[T] = value;
}

CASE(syncwarp_against_barrier) {
  if (T < 16) __syncwarp(); // BUG: deadlock
  __syncthreads();
  out[T] = 1;
}

CASE(lock_is_never_released) {
  while (atomicCAS(out, 0, 1)) continue; // BUG: deadlock
}

// Tensor cores

// The lane's first element of d, which is in row T % 32 / 4. `lower` gives rows 8 to 15 of a.
__device__ float product(int upper, int lower, int b) {
  float d[4] = {};
  asm volatile("mma.sync.aligned.m16n8k4.row.col.f32.tf32.tf32.f32 {%0, %1, %2, %3}, {%4, %5}, "
               "{%6}, {%0, %1, %2, %3};"
               : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
               : "r"(upper), "r"(lower), "r"(b));
  return d[0];
}

CASE(unset_is_in_another_lanes_part_of_a_row) {
  float d = product(T == 3 ? unset[0] : 0, 0, in[T]); // BUG: uninitialized-read
  if (T == 0) out[0] = d;
}

CASE(unset_is_in_a_column) {
  float d = product(in[T], 0, T == 9 ? unset[0] : 0); // BUG: uninitialized-read
  if (T == 5) out[0] = d;
}

CASE(unset_is_in_unused_rows_and_columns) {
  out[T] = product(in[T], unset[T], T / 4 % 2 ? unset[T] : 0);
}

int main(int, char **argv) {
  const int n = 64;
  int *buffers[3];
  for (int *&buffer : buffers) cudaMalloc(&buffer, 2 * n * sizeof(int));
  cudaMemset(buffers[0], 0, 2 * n * sizeof(int));
  cudaMemset(buffers[2], 0, 2 * n * sizeof(int));
#define RUN(name)                                                                                  \
  if (!strcmp(argv[1], #name))                                                                     \
    name<<<strstr(#name, "_in_blocks") ? 2 : 1, n>>>(buffers[0], buffers[1], buffers[2], n);
  CASES
  cudaDeviceSynchronize();
  for (int *buffer : buffers) cudaFree(buffer);
}
