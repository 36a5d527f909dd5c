// Normal, log-normal and Poisson numbers from a pseudorandom generator, in kernels. Each takes as
// many of the generator's integers as on a card.
#pragma once
#pragma clang system_header

#include "generators.h"

// Opens a function for every pseudorandom generator.
#define __WARPLAB_PSEUDO                                                                           \
  template <class _State, class = decltype(_State::boxmuller_flag)> __WARPLAB_DEVICE

// ---- Pairs, by the transform of Box and Muller ----

__WARPLAB_PSEUDO float2 curand_normal2(_State *__state) {
  float __radius = sqrtf(-2 * logf(curand_uniform(__state))), __angle = 2 * curand_uniform(__state);
  return float2{__radius * sinpif(__angle), __radius * cospif(__angle)};
}

__WARPLAB_PSEUDO double2 curand_normal2_double(_State *__state) {
  double __radius = sqrt(-2 * log(__warplab_fine_uniform(__state)));
  double __angle = 2 * __warplab_fine_uniform(__state);
  return double2{__radius * sinpi(__angle), __radius * cospi(__angle)};
}

// The forms that follow from a pair, for float or double. Of each pair, one waits in the state.
#define __WARPLAB_NORMALS(T, suffix, exp)                                                          \
  __WARPLAB_PSEUDO T##2 curand_log_normal2##suffix(_State *__state, T __mean, T __stddev) {        \
    T##2 __pair = curand_normal2##suffix(__state);                                                 \
    return T##2 {exp(__mean + __stddev * __pair.x), exp(__mean + __stddev * __pair.y)};            \
  }                                                                                                \
  __WARPLAB_PSEUDO T curand_normal##suffix(_State *__state){                                       \
      __WARPLAB_ONE_OF_PAIR(1, suffix, curand_normal2##suffix(__state))} __WARPLAB_PSEUDO T        \
      curand_log_normal##suffix(_State *__state, T __mean, T __stddev){__WARPLAB_ONE_OF_PAIR(      \
          2, suffix, curand_log_normal2##suffix(__state, __mean, __stddev))} __WARPLAB_DEVICE      \
          T##4 curand_normal4##suffix(curandStatePhilox4_32_10_t *__state){                        \
              __WARPLAB_TWO_PAIRS(T, curand_normal2##suffix(__state))} __WARPLAB_DEVICE            \
              T##4 curand_log_normal4##suffix(curandStatePhilox4_32_10_t *__state, T __mean,       \
                                              T __stddev) {                                        \
    __WARPLAB_TWO_PAIRS(T, curand_log_normal2##suffix(__state, __mean, __stddev))                  \
  }
#define __WARPLAB_ONE_OF_PAIR(flag, suffix, pair)                                                  \
  bool __is_waiting = __state->boxmuller_flag##suffix == flag;                                     \
  __state->boxmuller_flag##suffix = __is_waiting ? 0 : flag;                                       \
  if (__is_waiting) return __state->boxmuller_extra##suffix;                                       \
  auto __pair = pair;                                                                              \
  __state->boxmuller_extra##suffix = __pair.y;                                                     \
  return __pair.x;
#define __WARPLAB_TWO_PAIRS(T, pair)                                                               \
  T##2 __a = pair, __b = pair;                                                                     \
  return T##4 {__a.x, __a.y, __b.x, __b.y};

__WARPLAB_NORMALS(float, , expf)
__WARPLAB_NORMALS(double, _double, exp)

#undef __WARPLAB_TWO_PAIRS
#undef __WARPLAB_ONE_OF_PAIR
#undef __WARPLAB_NORMALS

// ---- Poisson ----

// Knuth's method.
__WARPLAB_PSEUDO unsigned __warplab_poisson_by_product(_State *__state, float __lambda) {
  unsigned __count = 0;
  for (float __product = expf(__lambda); (__product *= curand_uniform(__state)) > 1;) __count++;
  return __count;
}

// Rejection from a squared logistic curve that is close to the distribution function. The curve's
// slope and shift are fitted to what a card draws.
__WARPLAB_PSEUDO unsigned __warplab_poisson_by_rejection(_State *__state, double __lambda) {
  double __root = rsqrt(__lambda), __cube = __root / __lambda;
  double __slope = 0.000253351 + 1.432487551 * __root + 0.089080338 * __cube;
  double __shift = 0.942014338 + 0.210928386 * __root + 0.215386083 * __cube;
  for (;;) {
    double __logit = log(rsqrt((double)curand_uniform(__state)) - 1);
    double __k = floor(__lambda - (__logit + __shift) / __slope), __n = __k + 1;
    double __below = 1 / (1 + exp(__slope * (__lambda - __k) - __shift));
    double __above = 1 / (1 + exp(__slope * (__lambda - __n) - __shift));
    double __envelope = 1.3 * (__above * __above - __below * __below);
    // Stirling's series.
    double __log_factorial = (__n - 0.5) * log(__n) - __n + 0.9189385332046728 + 1 / (12 * __n);
    double __chance = exp(__k * log(__lambda) - __lambda - __log_factorial);
    if (curand_uniform(__state) * __envelope < __chance && __k >= 0) return (unsigned)__k;
  }
}

__WARPLAB_PSEUDO unsigned __warplab_poisson_as_normal(_State *__state, double __lambda) {
  return (unsigned)(sqrt(__lambda) * curand_normal_double(__state) + __lambda + 0.5);
}

__WARPLAB_PSEUDO unsigned curand_poisson(_State *__state, double __lambda) {
  if (!(__lambda >= 64)) return __warplab_poisson_by_product(__state, (float)__lambda);
  if (__lambda > 4000) return __warplab_poisson_as_normal(__state, __lambda);
  return __warplab_poisson_by_rejection(__state, __lambda);
}

__WARPLAB_PSEUDO unsigned curand_discrete(_State *__state, curandDiscreteDistribution_t __table) {
  if (!__table->columns) return __warplab_poisson_as_normal(__state, __table->lambda);
  return __warplab_look_up(__table, __warplab_uniform32(curand(__state)));
}

__WARPLAB_DEVICE uint4 curand_poisson4(curandStatePhilox4_32_10_t *__state, double __lambda) {
  return uint4{curand_poisson(__state, __lambda), curand_poisson(__state, __lambda),
               curand_poisson(__state, __lambda), curand_poisson(__state, __lambda)};
}

__WARPLAB_DEVICE uint4 curand_discrete4(curandStatePhilox4_32_10_t *__state,
                                        curandDiscreteDistribution_t __table) {
  return uint4{curand_discrete(__state, __table), curand_discrete(__state, __table),
               curand_discrete(__state, __table), curand_discrete(__state, __table)};
}

#undef __WARPLAB_PSEUDO
