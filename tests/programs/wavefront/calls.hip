// Every call among the lanes of a wavefront, held to arithmetic on the thread's number. A line
// prints its number if it is wrong in any thread.
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

namespace cg = cooperative_groups;
typedef unsigned long long Mask;
constexpr int W = warpSize, LINES = 200;
constexpr Mask ALL = ~0ull >> (64 - W);

#define SAME(got, want)                                                                            \
  if ((got) != (want)) atomicOr(&wrong[__LINE__], 1)

template <class Holds> __device__ Mask lanes_where(Holds holds) {
  Mask lanes = 0;
  for (int i = 0; i < W; i++) lanes |= Mask(holds(i)) << i;
  return lanes;
}

__global__ void shuffles(int *wrong, int five) {
  int t = threadIdx.x, lane = t % W, first = t - lane;
  SAME(__lane_id(), unsigned(lane));
  SAME(__shfl(t, W - 1), first + W - 1);
  SAME(__shfl(t, lane * five), first + lane * 5 % W);
  SAME(__shfl(t, 3, 16), t / 16 * 16 + 3);
  SAME(__shfl_up(t, five), lane >= 5 ? t - 5 : t);
  SAME(__shfl_down(t, 32), lane + 32 < W ? t + 32 : t);
  SAME(__shfl_down(t, 65), t);
  SAME(__shfl_down(t, 3, 8), t % 8 < 5 ? t + 3 : t);
  SAME(__shfl_xor(t * 0.5, W / 2), (t ^ W / 2) * 0.5);
  SAME(__shfl_xor_sync(~0ull, (long long)t << 33, 1), (long long)(t ^ 1) << 33);
  SAME(float(__shfl_sync(~0ull, __half(float(t)), 2)), float(first + 2));
  if (lane % 2) SAME(__shfl_down_sync(0xaaaaaaaaaaaaaaaaull, t, 2), lane + 2 < W ? t + 2 : t);
}

__global__ void votes(int *wrong, int five) {
  int lane = threadIdx.x % W;
  Mask thirds = lanes_where([](int i) { return i % 3 == 0; });
  SAME(__ballot(lane % 3 == 0), thirds);
  SAME(__activemask(), ALL);
  SAME(__any(lane == W - 1) + 2 * __all(lane != W - 1), 1);
  SAME(__any_sync(~0ull, lane == W) + 2 * __all_sync(~0ull, five), 2);
  SAME(__match_any(lane % 3), thirds << lane % 3 & ALL);
  int same;
  SAME(__match_all_sync(~0ull, 2.5 * five, &same), ALL);
  SAME(__reduce_add_sync(~0ull, lane), W * (W - 1) / 2);
  SAME(__lanemask_lt() | __lanemask_eq() | __lanemask_gt(), ALL);
  if (lane % 3 == 0) {
    SAME(__ballot(lane > five), thirds & ~63ull);
    SAME(__reduce_max_sync(thirds, lane), (W - 1) / 3 * 3);
    __syncwarp();
  }
}

__global__ void builtins(int *wrong, int five) {
  int t = __builtin_amdgcn_workitem_id_x(), lane = t % W, first = t - lane;
  SAME(__builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0)), unsigned(lane));
  SAME(__builtin_amdgcn_readlane(t, five), first + 5);
  SAME(__builtin_amdgcn_ds_bpermute(4 * (lane + 1), t), first + (lane + 1) % W);
  SAME(__builtin_amdgcn_ds_permute(4 * (lane / 2), t), lane < W / 2 ? first + 2 * lane + 1 : 0);
  SAME(__builtin_amdgcn_ds_swizzle(t, 0x401f), t ^ 16);
  SAME(__builtin_amdgcn_ds_swizzle(t, 0x801b), t ^ 3);
  SAME(__builtin_amdgcn_mov_dpp(t, 0x111, 15, 15, true), t % 16 ? t - 1 : 0);
  SAME(__builtin_amdgcn_update_dpp(-1, t, 0x122, 1, 15, false),
       lane < 16 ? first + (lane + 14) % 16 : -1);
#if __AMDGCN_WAVEFRONT_SIZE__ == 64
  SAME(__builtin_amdgcn_update_dpp(-1, t, 0x143, 12, 15, false), lane < 32 ? -1 : first + 31);
#endif
  if (lane >= five) {
    SAME(__builtin_amdgcn_readfirstlane(t), first + 5);
    SAME(__builtin_amdgcn_ds_bpermute(0, t), 0);
    SAME(__builtin_amdgcn_read_exec(), ALL & ~31ull);
  }
  __shared__ int passed[128];
  passed[t] = t;
  __builtin_amdgcn_wave_barrier();
  SAME(passed[t ^ W / 2], t ^ W / 2);
  __builtin_amdgcn_s_barrier();
  SAME(passed[127 - t], 127 - t);
}

__global__ void groups(int *wrong, int five) {
  int t = threadIdx.x, lane = t % W;
  auto wave = cg::tiled_partition<W>(cg::this_thread_block());
  SAME(wave.shfl_down(t, W / 2), lane < W / 2 ? t + W / 2 : t);
  SAME(wave.ballot(lane == W - 1), 1ull << (W - 1));
  auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  SAME(tile.shfl(t, five), t / 16 * 16 + 5);
  SAME(tile.ballot(t % 16 == 5), 32u);
  SAME(cg::tiled_partition(cg::this_thread_block(), 8).thread_rank(), t % 8u);
  if (lane % 2) {
    cg::coalesced_group odd = cg::coalesced_threads();
    SAME(odd.size() * 100 + odd.thread_rank(), W * 50u + lane / 2);
    SAME(odd.shfl(lane, W / 2 - 1), W - 1);
    SAME(odd.shfl_up(t, 1), lane > 1 ? t - 2 : t);
  }
}

__global__ void in_step(int *wrong, int five) {
  __shared__ int sums[128 + W];
  volatile int *own = sums + threadIdx.x / W * W;
  int lane = threadIdx.x % W;
  own[lane] = lane * five;
  for (int d = W / 2; d; d /= 2)
    if (lane < W / 2) own[lane] += own[lane + d];
  SAME(own[0], 5 * W * (W - 1) / 2);
}

int main() {
  int *wrong, lines[LINES];
  hipMalloc(&wrong, sizeof lines);
  hipMemset(wrong, 0, sizeof lines);
  for (auto kernel : {shuffles, votes, builtins, groups, in_step}) kernel<<<8, 128>>>(wrong, 5);
  hipMemcpy(lines, wrong, sizeof lines, hipMemcpyDeviceToHost);
  hipFree(wrong);
  printf("%d lanes", W);
  for (int line = 0; line < LINES; line++)
    if (lines[line]) printf(" %d", line);
}
