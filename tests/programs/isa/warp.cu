// What the threads of a warp or a block do together: shuffles, votes, matches, reductions and
// barriers, also from divergent branches. Then the special registers.
#include "forms.h"

const u32 ALL = 0xffffffff;

__device__ u32 lane() { return threadIdx.x % 32; }

// Volta and later cards match up warp operations by their mask, even in different branches.
__device__ u32 shuffle_across_branches(u32 value) {
  if (lane() % 3) return __shfl_xor_sync(ALL, value + 1, 1) * 3;
  return __shfl_xor_sync(ALL, value ^ 5, 1) + 7;
}

__device__ u32 ballot_in_shrinking_loop(u32 rounds) {
  u32 sum = 0;
  for (u32 mask = __ballot_sync(ALL, rounds > 0); rounds > 0; rounds--) {
    sum = sum * 33 + __reduce_add_sync(mask, rounds);
    mask = __ballot_sync(mask, rounds > 1);
  }
  return sum;
}

__device__ u32 exchange_within(u32 mask, u32 value) {
  __shared__ u32 cells[BLOCK];
  cells[threadIdx.x] = value;
  __syncwarp(mask);
  u32 leaders = cells[threadIdx.x - lane() + __ffs(mask) - 1];
  __syncwarp();
  return leaders;
}

// Each half of the block meets at a barrier of its own.
__device__ u32 exchange_in_halves(u32 value) {
  __shared__ u32 cells[BLOCK];
  cells[threadIdx.x] = value;
  asm volatile("bar.sync %0, 64;" : : "r"(1 + threadIdx.x / 64) : "memory");
  return cells[threadIdx.x ^ 63];
}

// The first two warps produce, and do not wait for the last two, which consume.
__device__ u32 produce_and_consume(u32 value) {
  __shared__ u32 cells[BLOCK / 2];
  if (threadIdx.x < BLOCK / 2) {
    cells[threadIdx.x] = value;
    asm volatile("bar.arrive 3, 128;" : : : "memory");
    return 0;
  }
  asm volatile("bar.sync 3, 128;" : : : "memory");
  return cells[BLOCK - 1 - threadIdx.x];
}

// Unlike bar.sync, barrier.sync may be reached by a warp's lanes at different instructions.
__device__ u32 meet_from_both_branches(u32 value) {
  __shared__ u32 cells[BLOCK];
  if (value % 2) {
    cells[threadIdx.x] = value;
    asm volatile("barrier.sync 4; // odd" : : : "memory");
    return cells[threadIdx.x ^ 33] + 1;
  }
  cells[threadIdx.x] = ~value;
  asm volatile("barrier.sync 4; // even" : : : "memory");
  return cells[threadIdx.x ^ 65];
}

// clang-format off
// The row shows the value, plus one if the source lane was in range.
#define SHUFFLE(mode, name, operands) \
  PTX(32, 32, "shfl.sync." mode " " name, "cvt.u32.u64 y, %6; shfl.sync." mode ".b32 x|p, y, " operands ", -1; " \
                                          "selp.u32 y, 1, 0, p; add.u32 %0, x, y;")
#define SHUFFLES(mode) \
  SHUFFLE(mode, "in the warp", "%4, 31") SHUFFLE(mode, "with limit 0", "%4, 0") \
  SHUFFLE(mode, "in eights", "3, 0x181f") SHUFFLE(mode, "with any control", "%4, %3")

#define VOTE(form, operand) \
  PTX(32, 32, form " " operand, "setp.lt.s32 q, %1, 3; " form " p, " operand ", -1; selp.u32 %0, 1, 0, p;")
#define VOTES(operand) \
  VOTE("vote.sync.all.pred", operand) VOTE("vote.sync.any.pred", operand) VOTE("vote.sync.uni.pred", operand) \
  PTX(32, 32, "vote.sync.ballot " operand, "setp.lt.s32 q, %1, %2; vote.sync.ballot.b32 %0, " operand ", -1;")

#define WHOLE_WARP(W, form) PTX(32, W, form, form " %0, %1, -1;")
#define MATCHES(W) \
  WHOLE_WARP(W, "match.any.sync.b" #W) WHOLE_WARP(W, "match.all.sync.b" #W) \
  PTX(32, W, "match.all.sync.b" #W " predicate", ".reg .b32 r; match.all.sync.b" #W " r|p, %1, -1; selp.u32 %0, 1, 0, p;")

#define REDUCTIONS(bar, operands) \
  PTX(32, 32, bar ".popc " operands, "setp.lt.s32 q, %1, 3; " bar ".popc.u32 %0, " operands ";") \
  PTX(32, 32, bar ".and " operands, "setp.lt.s32 q, %1, 3; " bar ".and.pred p, " operands "; selp.u32 %0, 1, 0, p;") \
  PTX(32, 32, bar ".or " operands, "setp.lt.s32 q, %1, 3; " bar ".or.pred p, " operands "; selp.u32 %0, 1, 0, p;")

GROUP(Instructions) {
  SHUFFLES("up") SHUFFLES("down") SHUFFLES("bfly") SHUFFLES("idx") VOTES("q") VOTES("!q") MATCHES(32) MATCHES(64)
  PTX(32, 32, "shfl.sync in place", "mov.b32 x, %2; shfl.sync.bfly.b32 x, x, 1, 31, -1; mov.b32 %0, x;")
  WHOLE_WARP(32, "redux.sync.add.s32") WHOLE_WARP(32, "redux.sync.min.s32") WHOLE_WARP(32, "redux.sync.max.s32")
  WHOLE_WARP(32, "redux.sync.add.u32") WHOLE_WARP(32, "redux.sync.min.u32") WHOLE_WARP(32, "redux.sync.max.u32")
  WHOLE_WARP(32, "redux.sync.and.b32") WHOLE_WARP(32, "redux.sync.or.b32") WHOLE_WARP(32, "redux.sync.xor.b32")
  REDUCTIONS("bar.red", "0, q") REDUCTIONS("bar.red", "5, 128, !q") REDUCTIONS("barrier.red", "6, q")
  PTX(32, 32, "barrier.sync.aligned", "barrier.sync.aligned 7; barrier.cta.sync 8, 128; bar.cta.sync 0; mov.b32 %0, %1;")
}

#define TYPED(T) \
  VALUE(__shfl_sync(ALL, T(o.a), o.n)) VALUE(__shfl_up_sync(ALL, T(o.b), 3)) \
  VALUE(__shfl_down_sync(ALL, T(o.b), 5)) VALUE(__shfl_xor_sync(ALL, T(o.b), 9)) \
  VALUE(__match_any_sync(ALL, T(o.a))) VALUE(__match_all_sync(ALL, T(o.a), &same)) VALUE(same)
#define SEGMENTED(width) \
  VALUE(__shfl_sync(ALL, o.wide, int(o.n % 9) - 4, width)) VALUE(__shfl_up_sync(ALL, o.wide, o.n % 9, width)) \
  VALUE(__shfl_down_sync(ALL, o.wide, o.n % 9, width)) VALUE(__shfl_xor_sync(ALL, o.wide, o.n % 32, width))

GROUP(Functions) {
  ON_DEVICE(int same;)
  TYPED(int) TYPED(u32) TYPED(long) TYPED(size_t) TYPED(i64) TYPED(u64) TYPED(float) TYPED(double)
  SEGMENTED(1) SEGMENTED(2) SEGMENTED(8) SEGMENTED(16) SEGMENTED(32) VALUE(__shfl_sync(ALL, short(o.b), 7))
  VALUE(__syncthreads_count(o.n % 4)) VALUE(bool(__syncthreads_and(o.a >> 20))) VALUE(bool(__syncthreads_or(o.a >> 20)))
  VALUE(shuffle_across_branches(o.b)) VALUE(ballot_in_shrinking_loop(o.n % 6))
  VALUE(exchange_in_halves(o.wide)) VALUE(produce_and_consume(o.wide)) VALUE(meet_from_both_branches(o.wide))
}

// Each warp splits into three teams, each with its own mask.
GROUP(Teams) {
  ON_DEVICE(u32 team = __match_any_sync(ALL, o.n % 3); int same;)
  VALUE(team) VALUE(__shfl_sync(team, o.wide, __ffs(team) - 1)) VALUE(__ballot_sync(team, o.m % 2))
  VALUE(bool(__all_sync(team, o.m > 2))) VALUE(bool(__any_sync(team, o.m < 2))) VALUE(bool(__uni_sync(team, o.m > 2)))
  VALUE(__match_any_sync(team, o.m % 4)) VALUE(__match_all_sync(team, o.m > 2 ? 1 : 0, &same)) VALUE(same)
  VALUE(__reduce_add_sync(team, int(o.b))) VALUE(__reduce_min_sync(team, int(o.b))) VALUE(__reduce_max_sync(team, int(o.b)))
  VALUE(__reduce_add_sync(team, u32(o.b))) VALUE(__reduce_min_sync(team, u32(o.b))) VALUE(__reduce_max_sync(team, u32(o.b)))
  VALUE(__reduce_and_sync(team, o.m | 6)) VALUE(__reduce_or_sync(team, o.m)) VALUE(__reduce_xor_sync(team, o.m))
  VALUE(exchange_within(team, o.wide))
  VALUE(o.n % 3 ? 0 : __ballot_sync(team, o.m % 2)) VALUE(o.n % 3 ? 0 : __shfl_sync(team, o.m, 31 - __clz(team)))
}

#define SPECIAL(name) PTX(32, 32, #name, "mov.u32 %0, %%" #name ";")
#define BELOW(name, limit) \
  PTX(32, 32, #name " < " #limit, "mov.u32 x, %%" #name "; mov.u32 y, %%" #limit "; set.lt.u32.u32 %0, x, y;")
#define ADVANCES(W, name) \
  PTX(32, W, #name " never goes back", "mov.u" #W " x, %%" #name "; mov.u" #W " y, %%" #name "; " \
                                       "sub.s" #W " x, y, x; set.ge.u32.s" #W " %0, x, 0;")

GROUP(Special) {
  VALUE(__activemask()) VALUE(lane() < 11 ? __activemask() : 0)
  SPECIAL(laneid) SPECIAL(lanemask_eq) SPECIAL(lanemask_lt) SPECIAL(lanemask_le) SPECIAL(lanemask_gt)
  SPECIAL(lanemask_ge) SPECIAL(dynamic_smem_size) SPECIAL(nwarpid) BELOW(warpid, nwarpid) BELOW(smid, nsmid)
  ADVANCES(32, clock) ADVANCES(64, clock64) ADVANCES(64, globaltimer)
  PTX(32, 32, "WARP_SZ", "mov.u32 %0, WARP_SZ;") VALUE(int(warpSize))
} // clang-format on

// Blocks of 5 x 3 x 4 threads end in a partial warp.
__global__ void sum_coordinates(u64 *sum) {
  dim3 thread(threadIdx), size = blockDim;
  uint3 block(blockIdx), grid = gridDim;
  u32 lane, dynamic_bytes;
  asm("mov.u32 %0, %%laneid; mov.u32 %1, %%dynamic_smem_size;" : "=r"(lane), "=r"(dynamic_bytes));
  const u32 facts[] = {thread.x, thread.y, thread.z, size.x,        size.y,
                       size.z,   block.x,  block.y,  block.z,       grid.x,
                       grid.y,   grid.z,   lane,     dynamic_bytes, __activemask()};
  u64 hash = 0;
  for (u32 fact : facts) hash = scramble(hash + fact);
  atomicAdd(sum, hash);
}

int main() {
  PRINT(Instructions, INT32);
  PRINT(Functions, INT64);
  PRINT(Teams, INT32);
  PRINT(Special, INT32);

  u64 *device_sum, sum;
  cudaMalloc(&device_sum, sizeof sum);
  cudaMemset(device_sum, 0, sizeof sum);
  sum_coordinates<<<dim3(2, 6, 7), dim3(5, 3, 4), 256>>>(device_sum);
  cudaMemcpy(&sum, device_sum, sizeof sum, cudaMemcpyDeviceToHost);
  cudaFree(device_sum);
  printf("coordinates: %llx\n", sum);
}
