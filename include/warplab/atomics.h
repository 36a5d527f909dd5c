// The atomic functions, each for the device, for the block (name_block) and for the system
// (name_system).
//
// They are inline assembly because clang's builtins change meaning between versions: some become
// sequentially consistent, with fences that would hide races, and some are optimized into plain
// loads and stores, which would look like races.
#pragma once

#include "device_defines.h"

#define __WARPLAB_ATOMIC(name, scope, T, operation, type)                                          \
  __WARPLAB_DEVICE T name(T *__address, T __value) {                                               \
    T __old;                                                                                       \
    asm volatile("atom" scope "." #operation "." #type " %0, [%1], %2;"                            \
                 : "=" __WARPLAB_REGISTER_##type(__old)                                            \
                 : "l"(__address), __WARPLAB_REGISTER_##type(__value)                              \
                 : "memory");                                                                      \
    return __old;                                                                                  \
  }

#define __WARPLAB_ATOMIC_CAS(name, scope, T, type)                                                 \
  __WARPLAB_DEVICE T name(T *__address, T __compare, T __value) {                                  \
    T __old;                                                                                       \
    asm volatile("atom" scope ".cas." #type " %0, [%1], %2, %3;"                                   \
                 : "=" __WARPLAB_REGISTER_##type(__old)                                            \
                 : "l"(__address), __WARPLAB_REGISTER_##type(__compare),                           \
                   __WARPLAB_REGISTER_##type(__value)                                              \
                 : "memory");                                                                      \
    return __old;                                                                                  \
  }

#define __WARPLAB_BITWISE_ATOMICS(suffix, scope, T, type)                                          \
  __WARPLAB_ATOMIC(atomicAnd##suffix, scope, T, and, type)                                         \
  __WARPLAB_ATOMIC(atomicOr##suffix, scope, T, or, type)                                           \
  __WARPLAB_ATOMIC(atomicXor##suffix, scope, T, xor, type)

#define __WARPLAB_ORDERED_ATOMICS(suffix, scope, T, type)                                          \
  __WARPLAB_ATOMIC(atomicMin##suffix, scope, T, min, type)                                         \
  __WARPLAB_ATOMIC(atomicMax##suffix, scope, T, max, type)

#define __WARPLAB_INTEGER_ATOMICS(suffix, scope, T, type, bits)                                    \
  __WARPLAB_BITWISE_ATOMICS(suffix, scope, T, bits)                                                \
  __WARPLAB_ORDERED_ATOMICS(suffix, scope, T, type)                                                \
  __WARPLAB_ATOMIC(atomicAdd##suffix, scope, T, add, type)                                         \
  __WARPLAB_ATOMIC(atomicExch##suffix, scope, T, exch, bits)                                       \
  __WARPLAB_ATOMIC_CAS(atomicCAS##suffix, scope, T, bits)

#define __WARPLAB_ATOMICS(suffix, scope)                                                           \
  __WARPLAB_INTEGER_ATOMICS(suffix, scope, int, s32, b32)                                          \
  __WARPLAB_INTEGER_ATOMICS(suffix, scope, unsigned int, u32, b32)                                 \
  __WARPLAB_INTEGER_ATOMICS(suffix, scope, unsigned long long, u64, b64)                           \
  __WARPLAB_BITWISE_ATOMICS(suffix, scope, long long, b64)                                         \
  __WARPLAB_ORDERED_ATOMICS(suffix, scope, long long, s64)                                         \
  __WARPLAB_ATOMIC(atomicInc##suffix, scope, unsigned int, inc, u32)                               \
  __WARPLAB_ATOMIC(atomicDec##suffix, scope, unsigned int, dec, u32)                               \
  __WARPLAB_ATOMIC_CAS(atomicCAS##suffix, scope, unsigned short, b16)                              \
  __WARPLAB_REPLACEABLE __WARPLAB_ATOMIC(atomicAdd##suffix, scope, float, add, f32)                \
  __WARPLAB_REPLACEABLE __WARPLAB_ATOMIC(atomicAdd##suffix, scope, double, add, f64)               \
  __WARPLAB_DEVICE int atomicSub##suffix(int *__address, int __value) {                            \
    return atomicAdd##suffix(__address, (int)-(unsigned int)__value);                              \
  }                                                                                                \
  __WARPLAB_DEVICE unsigned int atomicSub##suffix(unsigned int *__address, unsigned int __value) { \
    return atomicAdd##suffix(__address, -__value);                                                 \
  }                                                                                                \
  __WARPLAB_DEVICE float atomicExch##suffix(float *__address, float __value) {                     \
    return __builtin_bit_cast(                                                                     \
        float, atomicExch##suffix((int *)__address, __builtin_bit_cast(int, __value)));            \
  }                                                                                                \
  __WARPLAB_REPLACEABLE __WARPLAB_DEVICE float2 atomicAdd##suffix(float2 *__address,               \
                                                                  float2 __value) {                \
    return {atomicAdd##suffix(&__address->x, __value.x),                                           \
            atomicAdd##suffix(&__address->y, __value.y)};                                          \
  }                                                                                                \
  __WARPLAB_REPLACEABLE __WARPLAB_DEVICE float4 atomicAdd##suffix(float4 *__address,               \
                                                                  float4 __value) {                \
    return {                                                                                       \
        atomicAdd##suffix(&__address->x, __value.x), atomicAdd##suffix(&__address->y, __value.y),  \
        atomicAdd##suffix(&__address->z, __value.z), atomicAdd##suffix(&__address->w, __value.w)}; \
  }

__WARPLAB_ATOMICS(, "")
__WARPLAB_ATOMICS(_block, ".cta")
__WARPLAB_ATOMICS(_system, ".sys")

#undef __WARPLAB_ATOMICS
#undef __WARPLAB_INTEGER_ATOMICS
#undef __WARPLAB_ORDERED_ATOMICS
#undef __WARPLAB_BITWISE_ATOMICS
#undef __WARPLAB_ATOMIC_CAS
#undef __WARPLAB_ATOMIC
