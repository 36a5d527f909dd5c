// The shapes of a launch: lanes in a warp, threads in a block, blocks in a grid.
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { WARP_SIZE = 32, HALF_WARP = WARP_SIZE / 2, MAX_BLOCK_WARPS = 32 };

typedef uint32_t LaneMask; // bit i stands for lane i
#define ALL_LANES ((LaneMask)UINT32_MAX)

static inline LaneMask lane_bit(unsigned lane) { return (LaneMask)1 << lane; }
static inline bool has_lane(LaneMask lanes, unsigned lane) { return lanes >> lane & 1; }
static inline unsigned first_lane(LaneMask lanes) { return (unsigned)__builtin_ctz(lanes); }
static inline unsigned last_lane(LaneMask lanes) {
  return WARP_SIZE - 1 - (unsigned)__builtin_clz(lanes);
}
// Where the instruction is not assumed, the count is a call.
static inline unsigned count_lanes(LaneMask lanes) {
  return lanes == ALL_LANES ? WARP_SIZE : (unsigned)__builtin_popcount(lanes);
}
static inline LaneMask first_lanes(unsigned count) {
  return count >= WARP_SIZE ? ALL_LANES : lane_bit(count) - 1;
}

#define FOR_ALL_LANES(lane) for (unsigned lane = 0; lane < WARP_SIZE; lane++)
#define FOR_EACH_LANE(lane, lanes)                                                                 \
  for (LaneMask lane##_left = (lanes), lane = 0;                                                   \
       lane##_left && (lane = first_lane(lane##_left), true); lane##_left &= lane##_left - 1)

typedef uint32_t WarpMask; // bit i stands for warp i of a block
static inline WarpMask warp_bit(unsigned warp) { return (WarpMask)1 << warp; }
static inline unsigned first_warp(WarpMask warps) { return (unsigned)__builtin_ctz(warps); }
#define FOR_EACH_WARP(warp, warps) FOR_EACH_LANE (warp, warps)

typedef struct {
  uint32_t x, y, z;
} Dim3;

static inline uint64_t dim3_volume(Dim3 size) { return (uint64_t)size.x * size.y * size.z; }
static inline uint64_t dim3_flatten(Dim3 size, Dim3 at) {
  return ((uint64_t)at.z * size.y + at.y) * size.x + at.x;
}
// The coordinates of a linear index, in which x runs fastest.
static inline Dim3 dim3_unflatten(Dim3 size, uint64_t index) {
  return (Dim3){(uint32_t)(index % size.x), (uint32_t)(index / size.x % size.y),
                (uint32_t)(index / size.x / size.y)};
}
