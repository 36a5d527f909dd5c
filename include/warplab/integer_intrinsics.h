// Bit counting and shuffling, partial products, and dot products of packed integers.
#pragma once

#include "device_defines.h"

__WARPLAB_DEVICE int __popc(unsigned int __a) { return __builtin_popcount(__a); }
__WARPLAB_DEVICE int __popcll(unsigned long long __a) { return __builtin_popcountll(__a); }
__WARPLAB_DEVICE int __clz(int __a) { return __a ? __builtin_clz(__a) : 32; }
__WARPLAB_DEVICE int __clzll(long long __a) { return __a ? __builtin_clzll(__a) : 64; }
__WARPLAB_DEVICE int __ffs(int __a) { return __builtin_ffs(__a); }
__WARPLAB_DEVICE int __ffsll(long long __a) { return __builtin_ffsll(__a); }
__WARPLAB_DEVICE unsigned int __brev(unsigned int __a) { return __builtin_bitreverse32(__a); }
__WARPLAB_DEVICE unsigned long long __brevll(unsigned long long __a) {
  return __builtin_bitreverse64(__a);
}

__WARPLAB_DEVICE unsigned int __fns(unsigned int __mask, unsigned int __base, int __offset) {
  return __nvvm_fns(__mask, __base, __offset);
}

// The instruction reads a fourth bit of each selector, which asks for the byte's sign.
__WARPLAB_DEVICE unsigned int __byte_perm(unsigned int __a, unsigned int __b,
                                          unsigned int __selectors) {
  return __nvvm_prmt(__a, __b, __selectors & 0x7777);
}

__WARPLAB_HOST_DEVICE unsigned short __nv_bswap16(unsigned short __a) {
  return __builtin_bswap16(__a);
}
__WARPLAB_HOST_DEVICE unsigned int __nv_bswap32(unsigned int __a) { return __builtin_bswap32(__a); }
__WARPLAB_HOST_DEVICE unsigned long long __nv_bswap64(unsigned long long __a) {
  return __builtin_bswap64(__a);
}

__WARPLAB_TERNARY(__funnelshift_l, unsigned int, "shf.l.wrap", b32)
__WARPLAB_TERNARY(__funnelshift_lc, unsigned int, "shf.l.clamp", b32)
__WARPLAB_TERNARY(__funnelshift_r, unsigned int, "shf.r.wrap", b32)
__WARPLAB_TERNARY(__funnelshift_rc, unsigned int, "shf.r.clamp", b32)

__WARPLAB_BINARY(__mul24, int, "mul24.lo", s32)
__WARPLAB_BINARY(__umul24, unsigned int, "mul24.lo", u32)
__WARPLAB_BINARY(__mulhi, int, "mul.hi", s32)
__WARPLAB_BINARY(__umulhi, unsigned int, "mul.hi", u32)
__WARPLAB_BINARY(__mul64hi, long long, "mul.hi", s64)
__WARPLAB_BINARY(__umul64hi, unsigned long long, "mul.hi", u64)

__WARPLAB_DEVICE unsigned int __sad(int __a, int __b, unsigned int __c) {
  return __nvvm_sad_i(__a, __b, __c);
}
__WARPLAB_DEVICE unsigned int __usad(unsigned int __a, unsigned int __b, unsigned int __c) {
  return __nvvm_sad_ui(__a, __b, __c);
}

// Averages that cannot overflow, rounded down (hadd) or up (rhadd).
__WARPLAB_DEVICE int __hadd(int __a, int __b) { return (__a & __b) + ((__a ^ __b) >> 1); }
__WARPLAB_DEVICE int __rhadd(int __a, int __b) { return (__a | __b) - ((__a ^ __b) >> 1); }
__WARPLAB_DEVICE unsigned int __uhadd(unsigned int __a, unsigned int __b) {
  return (__a & __b) + ((__a ^ __b) >> 1);
}
__WARPLAB_DEVICE unsigned int __urhadd(unsigned int __a, unsigned int __b) {
  return (__a | __b) - ((__a ^ __b) >> 1);
}

#define __WARPLAB_DOT(name, form, T, type, A, B)                                                   \
  __WARPLAB_TERNARY(name, T, form "." #type, type)                                                 \
  __WARPLAB_DEVICE T name(A __a, B __b, T __c) {                                                   \
    return name(__builtin_bit_cast(T, __a), __builtin_bit_cast(T, __b), __c);                      \
  }

__WARPLAB_DOT(__dp4a, "dp4a", int, s32, char4, char4)
__WARPLAB_DOT(__dp4a, "dp4a", unsigned int, u32, uchar4, uchar4)
__WARPLAB_DOT(__dp2a_lo, "dp2a.lo", int, s32, short2, char4)
__WARPLAB_DOT(__dp2a_lo, "dp2a.lo", unsigned int, u32, ushort2, uchar4)
__WARPLAB_DOT(__dp2a_hi, "dp2a.hi", int, s32, short2, char4)
__WARPLAB_DOT(__dp2a_hi, "dp2a.hi", unsigned int, u32, ushort2, uchar4)
#undef __WARPLAB_DOT
