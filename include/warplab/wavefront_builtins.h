// Clang's common __builtin_amdgcn_* calls for lanes, barriers and fences, by AMD's ISA manuals.
#pragma once

#include "wavefront.h"

namespace __warplab_wave {

__WARPLAB_DEVICE unsigned int __lane() {
  unsigned int __number;
  asm("mov.u32 %0, %%wave_lane;" : "=r"(__number));
  return __number;
}

__WARPLAB_DEVICE __lanes __earlier() { return (1ull << __lane()) - 1; }

// What the `__source` lane holds, or `__otherwise` if that is idle or does not exist.
template <class _Tp>
__WARPLAB_DEVICE _Tp __fetch(_Tp __value, unsigned int __source, _Tp __otherwise) {
  __lanes __present = __activemask();
  bool __is_there = (__source < warpSize) & (__present >> __source % 64 & 1);
  __value = __shfl(__value, __is_there ? __source : __lane());
  return __is_there ? __value : __otherwise;
}

// The lane that a DPP control reads, or a number beyond the last. A *row* is 16 lanes.
template <unsigned int _Control> __WARPLAB_DEVICE unsigned int __dpp_source() {
  static_assert(
      _Control < 0x100 || (_Control < 0x130 && _Control % 16) ||
          (_Control >= 0x130 && _Control < 0x140 && _Control % 4 == 0 && warpSize == 64) ||
          (_Control >= 0x140 && _Control <= (warpSize == 64 ? 0x143 : 0x141)) ||
          (_Control >= 0x150 && _Control < (warpSize == 64 ? 0x160 : 0x170)),
      "this device has no such DPP control");
  unsigned int __own = __lane(), __row = __own & ~15u, __at = __own & 15, __n = _Control & 15;
  if (_Control < 0x100) return (__own & ~3u) | (_Control >> 2 * (__own & 3) & 3);
  switch (_Control >> 4) {
  case 0x10: return __at + __n < 16 ? __own + __n : ~0u;
  case 0x11: return __at >= __n ? __own - __n : ~0u;
  case 0x12: return __row | ((__at - __n) & 15);
  case 0x13: return (__n < 8 ? __own + 1 : __own - 1) & (__n & 4 ? 63 : ~0u);
  case 0x15: return __row | __n;
  case 0x16: return __own ^ __n;
  }
  return __n == 0 ? __own ^ 15 : __n == 1 ? __own ^ 7 : __n == 2 ? __row - 1 : (__own & 32) - 1;
}

template <unsigned int _Control, class _Tp>
__WARPLAB_DEVICE _Tp __dpp(typename std::decay<_Tp>::type __old, _Tp __value, unsigned int __rows,
                           unsigned int __banks, bool __zeroes) {
  __value = __fetch(__value, __dpp_source<_Control>(), __zeroes ? _Tp() : __old);
  return __rows >> __lane() / 16 & __banks >> __lane() / 4 % 4 & 1 ? __value : __old;
}

template <unsigned int _Pattern> __WARPLAB_DEVICE int __swizzle(int __value) {
  static_assert(_Pattern < 0xc000,
                "the virtual GPU does not support swizzles that rotate or FFT's");
  unsigned int __within = ((__lane() & _Pattern) | _Pattern >> 5) ^ _Pattern >> 10;
  return __fetch(
      __value, _Pattern >> 15 ? __dpp_source<_Pattern & 0xff>() : (__lane() & 32) | (__within & 31),
      0);
}

} // namespace __warplab_wave

__WARPLAB_DEVICE unsigned int __builtin_amdgcn_wavefrontsize() { return warpSize; }

__WARPLAB_LANE_BITS __WARPLAB_DEVICE unsigned long __builtin_amdgcn_ballot_w64(bool __holds) {
  return __ballot(__holds);
}
#if __WARPLAB_LANES == 32
__WARPLAB_DEVICE unsigned int __builtin_amdgcn_ballot_w32(bool __holds) {
  return __ballot(__holds);
}
#endif
__WARPLAB_LANE_BITS __WARPLAB_DEVICE unsigned long __builtin_amdgcn_read_exec() {
  return __activemask();
}
__WARPLAB_DEVICE unsigned int __builtin_amdgcn_read_exec_lo() { return __activemask(); }
__WARPLAB_DEVICE unsigned int __builtin_amdgcn_read_exec_hi() { return __activemask() >> 32; }

// These add the number of earlier lanes in one half of a mask.
__WARPLAB_DEVICE unsigned int __builtin_amdgcn_mbcnt_lo(unsigned int __mask, unsigned int __sum) {
  return __sum + __builtin_popcount(__mask & __warplab_wave::__earlier());
}
__WARPLAB_DEVICE unsigned int __builtin_amdgcn_mbcnt_hi(unsigned int __mask, unsigned int __sum) {
  return __sum + __builtin_popcount(__mask & __warplab_wave::__earlier() >> 32);
}

__WARPLAB_DEVICE int __builtin_amdgcn_readlane(int __value, int __lane) {
  return __shfl(__value, __lane);
}
__WARPLAB_DEVICE int __builtin_amdgcn_readfirstlane(int __value) {
  return __shfl(__value, __builtin_ctzll(__activemask()));
}

// The two permutations name a lane by four times its number.
__WARPLAB_DEVICE int __builtin_amdgcn_ds_bpermute(int __from, int __value) {
  return __warplab_wave::__fetch(__value, __from >> 2 & (warpSize - 1), 0);
}
// Of the lanes that send to this one, the highest wins.
__WARPLAB_DEVICE int __builtin_amdgcn_ds_permute(int __to, int __value) {
  unsigned long long __senders = __activemask();
#pragma unroll
  for (int __bit = 1; __bit < warpSize; __bit *= 2)
    __senders &= __ballot(__to & 4 * __bit) ^ (__warplab_wave::__lane() & __bit ? 0 : ~0ull);
  return __warplab_wave::__fetch(__value, __senders ? 63 - __builtin_clzll(__senders) : 64, 0);
}

#define __builtin_amdgcn_ds_swizzle(value, pattern) __warplab_wave::__swizzle<(pattern)>(value)
#define __builtin_amdgcn_update_dpp(old, value, control, rows, banks, zeroes)                      \
  __warplab_wave::__dpp<(control)>(old, value, rows, banks, zeroes)
#define __builtin_amdgcn_mov_dpp(value, control, rows, banks, zeroes)                              \
  __warplab_wave::__dpp<(control)>(0, value, rows, banks, zeroes)

#define __builtin_amdgcn_s_barrier() __syncthreads()
__WARPLAB_DEVICE void __builtin_amdgcn_wave_barrier() { __syncwarp(); }

// The scope is "singlethread", "wavefront", "workgroup", "agent", or "" for the system.
__WARPLAB_DEVICE void __builtin_amdgcn_fence(int, const char *__scope, const char * = 0,
                                             const char * = 0) {
  if (__scope[0] == 's' || (__scope[0] == 'w' && __scope[1] == 'a'))
    asm volatile("" : : : "memory");
  else if (__scope[0] == 'w')
    __threadfence_block();
  else if (__scope[0] == 'a')
    __threadfence();
  else
    __threadfence_system();
}

// Every access is complete at once here, and no schedule needs a hint.
__WARPLAB_DEVICE void __builtin_amdgcn_s_waitcnt(int) { asm volatile("" : : : "memory"); }
__WARPLAB_DEVICE void __builtin_amdgcn_sched_barrier(int) {}
__WARPLAB_DEVICE void __builtin_amdgcn_sched_group_barrier(int, int, int) {}
__WARPLAB_DEVICE void __builtin_amdgcn_s_setprio(short) {}
__WARPLAB_DEVICE void __builtin_amdgcn_s_sleep(int) {}

#define __WARPLAB_AXIS(axis)                                                                       \
  __WARPLAB_DEVICE unsigned int __builtin_amdgcn_workitem_id_##axis() { return threadIdx.axis; }   \
  __WARPLAB_DEVICE unsigned int __builtin_amdgcn_workgroup_id_##axis() { return blockIdx.axis; }
__WARPLAB_AXIS(x)
__WARPLAB_AXIS(y)
__WARPLAB_AXIS(z)
#undef __WARPLAB_AXIS
