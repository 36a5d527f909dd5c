// The shapes of a launch: lanes in a warp, threads in a block, blocks in a grid.
#pragma once
#include <stdbool.h>
#include <stdint.h>

// The rows of a block that is 16 wide are not next to each other in memory, so an access is regular
// or not by segments of that many lanes.
enum { SEGMENT_LANES = 16, MAX_WARP_SIZE = 64, MAX_SEGMENTS = MAX_WARP_SIZE / SEGMENT_LANES };

// That of this process's devices. It is set before anything runs.
extern unsigned chosen_warp_size __attribute__((visibility("hidden")));

// Fast loops over lanes need a constant, so their files are built once for each width, and calls
// from the others go to the chosen one (api/cudart/widths). What both kinds of file see must have
// one layout, which the compiler enforces: in the others, no array can have WARP_SIZE elements.
#ifndef WARPLAB_WARP_SIZE
#define WARP_SIZE chosen_warp_size
#else
enum { WARP_SIZE = WARPLAB_WARP_SIZE };
// A LaneMask with no room to spare, for where very many are kept.
#if WARPLAB_WARP_SIZE > 32
typedef uint64_t PackedLanes;
#else
typedef uint32_t PackedLanes;
#endif
#endif
#define WARP_SEGMENTS (WARP_SIZE / SEGMENT_LANES)

typedef uint64_t LaneMask; // bit i stands for lane i
#define ALL_LANES ((LaneMask)UINT64_MAX >> (MAX_WARP_SIZE - WARP_SIZE))

static inline LaneMask lane_bit(unsigned lane) { return (LaneMask)1 << lane; }
static inline bool has_lane(LaneMask lanes, unsigned lane) { return lanes >> lane & 1; }
static inline unsigned first_lane(LaneMask lanes) { return (unsigned)__builtin_ctzll(lanes); }
static inline unsigned last_lane(LaneMask lanes) {
  return MAX_WARP_SIZE - 1 - (unsigned)__builtin_clzll(lanes);
}
// Where the instruction is not assumed, the count is a call.
static inline unsigned count_lanes(LaneMask lanes) {
  return lanes == ALL_LANES ? WARP_SIZE : (unsigned)__builtin_popcountll(lanes);
}
static inline LaneMask first_lanes(unsigned count) {
  return count >= WARP_SIZE ? ALL_LANES : lane_bit(count) - 1;
}
// Those of one segment, counted from its first.
static inline LaneMask segment_lanes(LaneMask lanes, unsigned segment) {
  return lanes >> segment * SEGMENT_LANES & first_lanes(SEGMENT_LANES);
}

#define FOR_ALL_LANES(lane) for (unsigned lane = 0; lane < WARP_SIZE; lane++)
#define FOR_EACH_SEGMENT(segment) for (unsigned segment = 0; segment < WARP_SEGMENTS; segment++)
// The outer loop goes round once, and is there to declare a second type.
#define FOR_EACH_LANE(lane, lanes)                                                                 \
  for (unsigned lane = 0, lane##_once = 1; lane##_once; lane##_once = 0)                           \
    for (LaneMask lane##_left = (lanes); lane##_left && (lane = first_lane(lane##_left), true);    \
         lane##_left &= lane##_left - 1)

typedef uint32_t WarpMask; // bit i stands for warp i of a block
enum { MAX_BLOCK_WARPS = 8 * sizeof(WarpMask) };

static inline WarpMask warp_bit(unsigned warp) { return (WarpMask)1 << warp; }
static inline unsigned first_warp(WarpMask warps) { return (unsigned)__builtin_ctz(warps); }
static inline WarpMask first_warps(unsigned count) {
  return UINT32_MAX >> (MAX_BLOCK_WARPS - count);
}

#define FOR_EACH_WARP(warp, warps)                                                                 \
  for (WarpMask warp##_left = (warps), warp = 0;                                                   \
       warp##_left && (warp = first_warp(warp##_left), true); warp##_left &= warp##_left - 1)

typedef struct {
  uint32_t x, y, z;
} Dim3;

static inline uint64_t dim3_volume(Dim3 size) { return (uint64_t)size.x * size.y * size.z; }
static inline uint64_t dim3_flatten(Dim3 size, Dim3 at) {
  return ((uint64_t)at.z * size.y + at.y) * size.x + at.x;
}
static inline uint32_t warps_in(Dim3 block) {
  return (uint32_t)((dim3_volume(block) + WARP_SIZE - 1) / WARP_SIZE);
}
// The coordinates of a linear index, in which x runs fastest.
static inline Dim3 dim3_unflatten(Dim3 size, uint64_t index) {
  return (Dim3){(uint32_t)(index % size.x), (uint32_t)(index / size.x % size.y),
                (uint32_t)(index / size.x / size.y)};
}
