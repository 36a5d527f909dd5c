// Shuffles, votes, matches, reductions and barriers among the 32 lanes of a warp.
#pragma once

#include "device_defines.h"

// HIP on AMD's devices has the calls of wavefront.h. These stay for the sake of CUB and Thrust, and
// the plugin refuses them in the user's code by their tag (src/tool/toolchain/ir/checks/lanes.c).
#if defined(__WARPLAB_AMD) && !defined(__WARPLAB_CUDA_SOURCE)
#define __WARPLAB_WAVEFRONTS
#define __WARPLAB_WARP __attribute__((abi_tag("narrow_mask"))) __WARPLAB_DEVICE
#else
#define __WARPLAB_WARP __WARPLAB_DEVICE

__WARPLAB_WARP unsigned int __activemask() {
  unsigned int __mask;
  asm volatile("activemask.b32 %0;" : "=r"(__mask) : : "memory");
  return __mask;
}
#endif

// The tag of a function whose result has a bit for each lane.
#define __WARPLAB_LANE_BITS __attribute__((abi_tag("lane_bits")))

__WARPLAB_WARP void __syncwarp(unsigned int __mask) {
  asm volatile("bar.warp.sync %0;" : : "r"(__mask) : "memory");
}
#ifndef __WARPLAB_WAVEFRONTS
__WARPLAB_WARP void __syncwarp() { __syncwarp(0xffffffffu); }
#endif

// A width is nearly always a constant, and then nothing is left of this.
__WARPLAB_DEVICE void __warplab_check_width(int __width, int __lanes) {
  if (__width > __lanes) asm volatile("check.width.s32 %0, %1;" : : "r"(__width), "r"(__lanes));
}

__WARPLAB_WARP int __all_sync(unsigned int __mask, int __predicate) {
  return __nvvm_vote_all_sync(__mask, __predicate);
}
__WARPLAB_WARP int __any_sync(unsigned int __mask, int __predicate) {
  return __nvvm_vote_any_sync(__mask, __predicate);
}
__WARPLAB_WARP int __uni_sync(unsigned int __mask, int __predicate) {
  return __nvvm_vote_uni_sync(__mask, __predicate);
}
__WARPLAB_WARP unsigned int __ballot_sync(unsigned int __mask, int __predicate) {
  return __nvvm_vote_ballot_sync(__mask, __predicate);
}

// The instruction's last operand holds the mask of a segment's lane bits above bit 8, and below it
// the `limit`: the furthest lane of a segment that this mode may read.
#define __WARPLAB_SHUFFLE_32(name, mode, Lane, limit, T, type)                                     \
  __WARPLAB_WARP T name(unsigned int __mask, T __value, Lane __lane, int __width = 32) {           \
    __warplab_check_width(__width, 32);                                                            \
    return __nvvm_shfl_sync_##mode##_##type(__mask, __value, __lane, (32 - __width) << 8 | limit); \
  }

#define __WARPLAB_SHUFFLE_64(name, Lane, T)                                                        \
  __WARPLAB_WARP T name(unsigned int __mask, T __value, Lane __lane, int __width = 32) {           \
    unsigned long long __bits = __builtin_bit_cast(unsigned long long, __value);                   \
    unsigned long long __low = name(__mask, (unsigned int)__bits, __lane, __width);                \
    unsigned long long __high = name(__mask, (unsigned int)(__bits >> 32), __lane, __width);       \
    return __builtin_bit_cast(T, __high << 32 | __low);                                            \
  }

#define __WARPLAB_SHUFFLE(name, mode, Lane, limit)                                                 \
  __WARPLAB_SHUFFLE_32(name, mode, Lane, limit, int, i32)                                          \
  __WARPLAB_SHUFFLE_32(name, mode, Lane, limit, unsigned int, i32)                                 \
  __WARPLAB_SHUFFLE_32(name, mode, Lane, limit, float, f32)                                        \
  __WARPLAB_SHUFFLE_64(name, Lane, long)                                                           \
  __WARPLAB_SHUFFLE_64(name, Lane, unsigned long)                                                  \
  __WARPLAB_SHUFFLE_64(name, Lane, long long)                                                      \
  __WARPLAB_SHUFFLE_64(name, Lane, unsigned long long)                                             \
  __WARPLAB_SHUFFLE_64(name, Lane, double)

__WARPLAB_SHUFFLE(__shfl_sync, idx, int, 31)
__WARPLAB_SHUFFLE(__shfl_up_sync, up, unsigned int, 0)
__WARPLAB_SHUFFLE(__shfl_down_sync, down, unsigned int, 31)
__WARPLAB_SHUFFLE(__shfl_xor_sync, bfly, int, 31)

#undef __WARPLAB_SHUFFLE
#undef __WARPLAB_SHUFFLE_64
#undef __WARPLAB_SHUFFLE_32

#define __WARPLAB_MATCH(T, Bits, type)                                                             \
  __WARPLAB_WARP unsigned int __match_any_sync(unsigned int __mask, T __value) {                   \
    unsigned int __peers;                                                                          \
    asm volatile("match.any.sync." #type " %0, %1, %2;"                                            \
                 : "=r"(__peers)                                                                   \
                 : __WARPLAB_REGISTER_##type(__builtin_bit_cast(Bits, __value)), "r"(__mask)       \
                 : "memory");                                                                      \
    return __peers;                                                                                \
  }                                                                                                \
  __WARPLAB_WARP unsigned int __match_all_sync(unsigned int __mask, T __value, int *__same) {      \
    unsigned int __peers;                                                                          \
    asm volatile("match.all.sync." #type " %0, %1, %2;"                                            \
                 : "=r"(__peers)                                                                   \
                 : __WARPLAB_REGISTER_##type(__builtin_bit_cast(Bits, __value)), "r"(__mask)       \
                 : "memory");                                                                      \
    *__same = __peers != 0;                                                                        \
    return __peers;                                                                                \
  }

__WARPLAB_MATCH(int, int, b32)
__WARPLAB_MATCH(unsigned int, int, b32)
__WARPLAB_MATCH(float, int, b32)
__WARPLAB_MATCH(long, long long, b64)
__WARPLAB_MATCH(unsigned long, long long, b64)
__WARPLAB_MATCH(long long, long long, b64)
__WARPLAB_MATCH(unsigned long long, long long, b64)
__WARPLAB_MATCH(double, long long, b64)
#undef __WARPLAB_MATCH

#define __WARPLAB_REDUCE(operation, T, type)                                                       \
  __WARPLAB_WARP T __reduce_##operation##_sync(unsigned int __mask, T __value) {                   \
    T __result;                                                                                    \
    asm volatile("redux.sync." #operation "." #type " %0, %1, %2;"                                 \
                 : "=r"(__result)                                                                  \
                 : "r"(__value), "r"(__mask)                                                       \
                 : "memory");                                                                      \
    return __result;                                                                               \
  }

#define __WARPLAB_REDUCTIONS                                                                       \
  __WARPLAB_REDUCE(add, int, s32)                                                                  \
  __WARPLAB_REDUCE(min, int, s32)                                                                  \
  __WARPLAB_REDUCE(max, int, s32)                                                                  \
  __WARPLAB_REDUCE(add, unsigned int, u32)                                                         \
  __WARPLAB_REDUCE(min, unsigned int, u32)                                                         \
  __WARPLAB_REDUCE(max, unsigned int, u32)                                                         \
  __WARPLAB_REDUCE(and, unsigned int, b32)                                                         \
  __WARPLAB_REDUCE(or, unsigned int, b32)                                                          \
  __WARPLAB_REDUCE(xor, unsigned int, b32)
__WARPLAB_REDUCTIONS
#undef __WARPLAB_REDUCE
