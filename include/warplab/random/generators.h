// cuRAND's pseudorandom generators in kernels: starting one, skipping ahead, and drawing integers
// and uniform numbers.
#pragma once
#pragma clang system_header

#include "recurrences.h"

#define __WARPLAB_U64 unsigned long long

// Takes five words of state, a jump's kind and which pair of words of the result to return.
extern "C" __device__ __attribute__((const)) __WARPLAB_U64
__warplab_jump(__WARPLAB_U64 __words01, __WARPLAB_U64 __words23, __WARPLAB_U64 __word4_kind_pair,
               __WARPLAB_U64 __count);

template <int _Count>
__WARPLAB_DEVICE void __warplab_jump_words(unsigned (&__words)[_Count], __WARPLAB_U64 __kind,
                                           __WARPLAB_U64 __count) {
  if (!__count) return;
  __WARPLAB_U64 __pairs[3] = {0, 0, __kind << 32};
#pragma unroll
  for (int __i = 0; __i < _Count; __i++)
    __pairs[__i / 2] |= (__WARPLAB_U64)__words[__i] << __i % 2 * 32;
#pragma unroll
  for (int __i = 0; __i < _Count; __i += 2) {
    __WARPLAB_U64 __pair = __warplab_jump(__pairs[0], __pairs[1],
                                          __pairs[2] | (__WARPLAB_U64)(__i / 2) << 48, __count);
    __words[__i] = (unsigned)__pair;
    if (__i + 1 < _Count) __words[__i + 1] = (unsigned)(__pair >> 32);
  }
}

template <class _State> __WARPLAB_DEVICE void __warplab_clear_waiting(_State *__state) {
  __state->boxmuller_flag = __state->boxmuller_flag_double = 0;
  __state->boxmuller_extra = 0;
  __state->boxmuller_extra_double = 0;
}

// ---- XORWOW ----

__WARPLAB_DEVICE void skipahead(__WARPLAB_U64 __n, curandStateXORWOW_t *__state) {
  __warplab_jump_words(__state->v, __WARPLAB_XORWOW_STEPS, __n);
  __state->d += __WARPLAB_XORWOW_STRIDE * (unsigned)__n;
}

__WARPLAB_DEVICE void skipahead_sequence(__WARPLAB_U64 __n, curandStateXORWOW_t *__state) {
  __warplab_jump_words(__state->v, __WARPLAB_XORWOW_SUBSEQUENCES, __n);
}

__WARPLAB_DEVICE void curand_init(__WARPLAB_U64 __seed, __WARPLAB_U64 __subsequence,
                                  __WARPLAB_U64 __offset, curandStateXORWOW_t *__state) {
  __state->d = __warplab_xorwow_seed(__seed, __state->v);
  skipahead_sequence(__subsequence, __state);
  skipahead(__offset, __state);
  __warplab_clear_waiting(__state);
  __state->__gap = 0;
}

__WARPLAB_DEVICE unsigned curand(curandStateXORWOW_t *__state) {
  return __warplab_xorwow_step(__state->v) + (__state->d += __WARPLAB_XORWOW_STRIDE);
}

__WARPLAB_DEVICE float curand_uniform(curandStateXORWOW_t *__state) {
  return __warplab_uniform(curand(__state));
}

// With as many random bits as the generator gives a double.
template <class _State> __WARPLAB_DEVICE double __warplab_fine_uniform(_State *__state) {
  unsigned __first = curand(__state);
  return __warplab_uniform_of_two(__first, curand(__state));
}

__WARPLAB_DEVICE double curand_uniform_double(curandStateXORWOW_t *__state) {
  return __warplab_fine_uniform(__state);
}

// ---- Philox ----

__WARPLAB_DEVICE uint4 curand_Philox4x32_10(uint4 __counter, uint2 __key) {
  unsigned __c[4] = {__counter.x, __counter.y, __counter.z, __counter.w};
  __warplab_philox(__c, __key.x, __key.y);
  return uint4{__c[0], __c[1], __c[2], __c[3]};
}

// Adds to the two halves of the counter.
__WARPLAB_DEVICE void __warplab_philox_advance(curandStatePhilox4_32_10_t *__state,
                                               __WARPLAB_U64 __low, __WARPLAB_U64 __high) {
  uint4 __old = __state->ctr;
  __WARPLAB_U64 __sum = ((__WARPLAB_U64)__old.y << 32 | __old.x) + __low;
  __high += ((__WARPLAB_U64)__old.w << 32 | __old.z) + (__sum < __low);
  __state->ctr =
      uint4{(unsigned)__sum, (unsigned)(__sum >> 32), (unsigned)__high, (unsigned)(__high >> 32)};
  __state->output = curand_Philox4x32_10(__state->ctr, __state->key);
}

__WARPLAB_DEVICE void skipahead(__WARPLAB_U64 __n, curandStatePhilox4_32_10_t *__state) {
  unsigned __used = __state->STATE + (unsigned)__n % 4;
  __state->STATE = __used % 4;
  __warplab_philox_advance(__state, __n / 4 + __used / 4, 0);
}

__WARPLAB_DEVICE void skipahead_sequence(__WARPLAB_U64 __n, curandStatePhilox4_32_10_t *__state) {
  __warplab_philox_advance(__state, 0, __n);
}

__WARPLAB_DEVICE void curand_init(__WARPLAB_U64 __seed, __WARPLAB_U64 __subsequence,
                                  __WARPLAB_U64 __offset, curandStatePhilox4_32_10_t *__state) {
  __state->ctr = uint4{0, 0, 0, 0};
  __state->key = uint2{(unsigned)__seed, (unsigned)(__seed >> 32)};
  __state->STATE = (unsigned)__offset % 4;
  __warplab_philox_advance(__state, __offset / 4, __subsequence);
  __warplab_clear_waiting(__state);
}

// Indexing would put the state into local memory.
__WARPLAB_DEVICE unsigned __warplab_pick(unsigned __i, unsigned __a, unsigned __b, unsigned __c,
                                         unsigned __d) {
  return __i < 2 ? (__i ? __b : __a) : (__i & 1 ? __d : __c);
}

__WARPLAB_DEVICE unsigned curand(curandStatePhilox4_32_10_t *__state) {
  uint4 __now = __state->output;
  unsigned __used = __state->STATE;
  __state->STATE = (__used + 1) % 4;
  if (__used == 3) __warplab_philox_advance(__state, 1, 0);
  return __warplab_pick(__used, __now.x, __now.y, __now.z, __now.w);
}

__WARPLAB_DEVICE uint4 curand4(curandStatePhilox4_32_10_t *__state) {
  uint4 __now = __state->output;
  __warplab_philox_advance(__state, 1, 0);
  uint4 __next = __state->output;
  unsigned __used = __state->STATE;
  return uint4{__warplab_pick(__used, __now.x, __now.y, __now.z, __now.w),
               __warplab_pick(__used, __now.y, __now.z, __now.w, __next.x),
               __warplab_pick(__used, __now.z, __now.w, __next.x, __next.y),
               __warplab_pick(__used, __now.w, __next.x, __next.y, __next.z)};
}

__WARPLAB_DEVICE float curand_uniform(curandStatePhilox4_32_10_t *__state) {
  return __warplab_uniform(curand(__state));
}

__WARPLAB_DEVICE double curand_uniform_double(curandStatePhilox4_32_10_t *__state) {
  return __warplab_uniform32(curand(__state));
}

__WARPLAB_DEVICE float4 curand_uniform4(curandStatePhilox4_32_10_t *__state) {
  uint4 __x = curand4(__state);
  return float4{__warplab_uniform(__x.x), __warplab_uniform(__x.y), __warplab_uniform(__x.z),
                __warplab_uniform(__x.w)};
}

__WARPLAB_DEVICE double2 curand_uniform2_double(curandStatePhilox4_32_10_t *__state) {
  uint4 __x = curand4(__state);
  return double2{__warplab_uniform_of_two(__x.x, __x.y), __warplab_uniform_of_two(__x.z, __x.w)};
}

__WARPLAB_DEVICE double4 curand_uniform4_double(curandStatePhilox4_32_10_t *__state) {
  double2 __a = curand_uniform2_double(__state), __b = curand_uniform2_double(__state);
  return double4{__a.x, __a.y, __b.x, __b.y};
}

// ---- MRG32k3a ----

#define __WARPLAB_MRG_SKIP(name, unit)                                                             \
  __WARPLAB_DEVICE void name(__WARPLAB_U64 __n, curandStateMRG32k3a_t *__state) {                  \
    __warplab_jump_words(__state->s1, __WARPLAB_MRG1_##unit, __n);                                 \
    __warplab_jump_words(__state->s2, __WARPLAB_MRG2_##unit, __n);                                 \
  }
__WARPLAB_MRG_SKIP(skipahead, STEPS)
__WARPLAB_MRG_SKIP(skipahead_subsequence, SUBSEQUENCES)
__WARPLAB_MRG_SKIP(skipahead_sequence, SEQUENCES)
#undef __WARPLAB_MRG_SKIP

__WARPLAB_DEVICE void curand_init(__WARPLAB_U64 __seed, __WARPLAB_U64 __subsequence,
                                  __WARPLAB_U64 __offset, curandStateMRG32k3a_t *__state) {
  __warplab_mrg_seed(__seed, __state->s1, __state->s2);
  skipahead_subsequence(__subsequence, __state);
  skipahead(__offset, __state);
  __warplab_clear_waiting(__state);
  __state->__gap = 0;
}

__WARPLAB_DEVICE unsigned curand(curandStateMRG32k3a_t *__state) {
  return __warplab_mrg_bits(__warplab_mrg_step(__state->s1, __state->s2));
}

__WARPLAB_DEVICE double curand_uniform_double(curandStateMRG32k3a_t *__state) {
  return __warplab_mrg_uniform(__warplab_mrg_step(__state->s1, __state->s2));
}

__WARPLAB_DEVICE double __warplab_fine_uniform(curandStateMRG32k3a_t *__state) {
  return curand_uniform_double(__state);
}

__WARPLAB_DEVICE float curand_uniform(curandStateMRG32k3a_t *__state) {
  return (float)curand_uniform_double(__state);
}

#undef __WARPLAB_U64
