// Sums over 32 neighbouring threads: by shuffles and votes in CUDA, and in OpenCL by sub-groups
// where the runtime has them, else through local memory. A kernel that uses them is a WARP_KERNEL
// of 256 threads that opens with WARP_SCRATCH, and all its threads make each call.
//
// warp_sum gives lane 0 the total, warp_scan gives each lane the sum up to its own, warp_rank
// counts the lanes before it whose flag is set, and warp_last gives each the value of lane 31.
#pragma once

#if defined(__CUDACC__)
#define WARP_KERNEL KERNEL
#define WARP_SCRATCH
__device__ inline int warp_sum(int value) {
  for (int offset = 16; offset; offset /= 2) value += __shfl_down_sync(~0u, value, offset);
  return value;
}
__device__ inline int warp_scan(int value) {
  for (int offset = 1; offset < 32; offset *= 2) {
    int before = __shfl_up_sync(~0u, value, offset);
    if (TID % 32 >= offset) value += before;
  }
  return value;
}
#define warp_rank(flag) __popc(__ballot_sync(~0u, flag) & ((1u << TID % 32) - 1))
#define warp_last(value) __shfl_sync(~0u, value, 31)

#elif defined(cl_intel_subgroups) && defined(cl_intel_required_subgroup_size)
#define WARP_KERNEL __attribute__((intel_reqd_sub_group_size(32))) KERNEL
#define WARP_SCRATCH
#define warp_sum sub_group_reduce_add
#define warp_scan sub_group_scan_inclusive_add
#define warp_rank sub_group_scan_exclusive_add
#define warp_last(value) sub_group_broadcast(value, 31)

#elif DEVICE
#define WARP_KERNEL KERNEL
#define WARP_SCRATCH local int scratch[256]
static void publish(local int *scratch, int value) {
  __syncthreads();
  scratch[TID] = value;
  __syncthreads();
}
static int sum_through(local int *scratch, int value) {
  publish(scratch, value);
  if (TID % 32 == 0)
    for (int lane = 1; lane < 32; lane++) value += scratch[TID + lane];
  return value;
}
static int scan_through(local int *scratch, int value) {
  publish(scratch, value);
  if (TID % 32 == 0)
    for (int lane = 1; lane < 32; lane++) scratch[TID + lane] += scratch[TID + lane - 1];
  __syncthreads();
  return scratch[TID];
}
#define warp_sum(value) sum_through(scratch, value)
#define warp_scan(value) scan_through(scratch, value)
#define warp_rank(flag) (scan_through(scratch, flag) - (flag))
#define warp_last(value) (publish(scratch, value), scratch[TID | 31])
#endif
