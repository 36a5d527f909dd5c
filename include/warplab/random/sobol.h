// Sobol's quasirandom sequences in kernels. A state walks along one dimension, in the order of the
// Gray code, and each integer gives one number of any distribution.
#pragma once
#pragma clang system_header

#include "recurrences.h"

// Opens a function for the states of 32 and of 64 bits.
#define __WARPLAB_QUASI                                                                            \
  template <class _State, class _Word = decltype(_State::c), int = 0> __WARPLAB_DEVICE

__WARPLAB_QUASI void skipahead(decltype(_State::i) __n, _State *__state) {
  _Word __place = __state->i += __n, __x = 0;
  for (_Word __gray = __place ^ __place >> 1; __gray; __gray &= __gray - 1)
    __x ^= __state->direction_vectors[__ffsll(__gray) - 1];
  __state->x = __x;
}

__WARPLAB_QUASI void curand_init(const decltype(_State::i) *__directions,
                                 decltype(_State::i) __offset, _State *__state) {
  for (unsigned __bit = 0; __bit < 8 * sizeof(_Word); __bit++)
    __state->direction_vectors[__bit] = __directions[__bit];
  __state->i = __state->c = 0;
  skipahead(__offset, __state);
}

__WARPLAB_QUASI _Word curand(_State *__state) {
  _Word __x = __state->x;
  __state->x ^=
      __state->direction_vectors[(unsigned)(__ffsll(++__state->i) - 1) % (8 * sizeof __x)];
  return __x;
}

__WARPLAB_QUASI float curand_uniform(_State *__state) {
  return __warplab_uniform((unsigned)(curand(__state) >> (8 * sizeof(_Word) - 32)));
}

__WARPLAB_DEVICE double curand_uniform_double(curandStateSobol32_t *__state) {
  return __warplab_uniform32(curand(__state));
}
__WARPLAB_DEVICE double curand_uniform_double(curandStateSobol64_t *__state) {
  return __warplab_uniform53(curand(__state) >> 11);
}

__WARPLAB_QUASI float curand_normal(_State *__state) {
  double __tail = __warplab_signed_tail(curand(__state) >> (8 * sizeof(_Word) - 32), 32);
  return copysignf(normcdfinvf((float)fabs(__tail)), (float)__tail);
}

__WARPLAB_QUASI double curand_normal_double(_State *__state) {
  double __tail = __warplab_signed_tail(curand(__state), 8 * sizeof(_Word));
  return copysign(normcdfinv(fabs(__tail)), __tail);
}

__WARPLAB_QUASI float curand_log_normal(_State *__state, float __mean, float __stddev) {
  return expf(__mean + __stddev * curand_normal(__state));
}

__WARPLAB_QUASI double curand_log_normal_double(_State *__state, double __mean, double __stddev) {
  return exp(__mean + __stddev * curand_normal_double(__state));
}

// Inverts the distribution function, by summing it from far enough below the mean.
__WARPLAB_QUASI unsigned curand_poisson(_State *__state, double __lambda) {
  double __k = fmax(0.0, floor(__lambda - 9 * sqrt(__lambda)));
  double __chance = exp(__k * log(__lambda) - __lambda - lgamma(__k + 1));
  for (double __left = curand_uniform_double(__state); (__left -= __chance) > 0 && __chance > 0;)
    __chance *= __lambda / ++__k;
  return (unsigned)__k;
}

#undef __WARPLAB_QUASI
