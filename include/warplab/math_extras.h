// The math functions that CUDA has and the C library lacks, for the host. They work in long double,
// so that rounding the result to double is nearly the only error. The virtual GPU answers device
// code's calls with them, and host code calls them directly. Valid C and C++.
#pragma once

#include <math.h>

#define __WARPLAB_PI 3.14159265358979323846264338327950288L
#define __WARPLAB_ROOT_PI 1.77245385090551602729816748334114518L
#define __WARPLAB_ROOT_2 1.41421356237309504880168872420969808L

// Newton's method doubles its correct digits at each step, so this many reach 64 bits from the
// starting points below.
#define __WARPLAB_NEWTON_STEPS 6

static inline long double __warplab_extra_sinpi(long double __x) {
  long double __turn = remainderl(__x, 2);
  if (fabsl(__turn) > 0.5L) __turn = copysignl(1, __turn) - __turn;
  return __turn == 0 ? copysignl(0, __x) : sinl(__WARPLAB_PI * __turn);
}

static inline long double __warplab_extra_cospi(long double __x) {
  return sinl(__WARPLAB_PI * (0.5L - fabsl(remainderl(__x, 2))));
}

// For |y| <= 1/2.
static inline long double __warplab_erfinv_middle(long double __y) {
  long double __x = __y * __WARPLAB_ROOT_PI / 2;
  for (int __step = 0; __y != 0 && __step < __WARPLAB_NEWTON_STEPS; __step++)
    __x -= (erfl(__x) - __y) * expl(__x * __x) * __WARPLAB_ROOT_PI / 2;
  return __x;
}

// For y <= 1/2. It solves log(erfc(x)) = log(y), which is far closer to a straight line.
static inline long double __warplab_erfcinv_tail(long double __y) {
  long double __x = sqrtl(-logl(__y));
  for (int __step = 0; __y != 0 && __step < __WARPLAB_NEWTON_STEPS; __step++) {
    long double __tail = erfcl(__x);
    __x += logl(__tail / __y) * __tail * expl(__x * __x) * __WARPLAB_ROOT_PI / 2;
  }
  return __x;
}

static inline long double __warplab_extra_erfinv(long double __y) {
  if (fabsl(__y) <= 0.5L) return __warplab_erfinv_middle(__y);
  return copysignl(__warplab_erfcinv_tail(1 - fabsl(__y)), __y);
}

static inline long double __warplab_extra_erfcinv(long double __y) {
  if (__y > 1.5L) return -__warplab_erfcinv_tail(2 - __y);
  return __y >= 0.5L ? __warplab_erfinv_middle(1 - __y) : __warplab_erfcinv_tail(__y);
}

static inline long double __warplab_extra_erfcx(long double __x) {
  if (__x < 20) return expl(__x * __x) * erfcl(__x);
  long double __term = 1, __sum = 1; // the asymptotic series
  for (int __n = 1; __n <= 12; __n++) {
    __term *= (1 - 2 * __n) / (2 * __x * __x);
    __sum += __term;
  }
  return __sum / (__x * __WARPLAB_ROOT_PI);
}

static inline long double __warplab_extra_normcdf(long double __x) {
  return erfcl(-__x / __WARPLAB_ROOT_2) / 2;
}

static inline long double __warplab_extra_normcdfinv(long double __p) {
  return 0 - __WARPLAB_ROOT_2 * __warplab_extra_erfcinv(2 * __p);
}

// The power series of the modified Bessel function of order 0 or 1. Its terms never cancel.
static inline long double __warplab_bessel_i(int __order, long double __x) {
  if (fabsl(__x) > 750) return __order ? __x * HUGE_VALL : HUGE_VALL; // too large for a double
  long double __term = __order ? __x / 2 : 1, __sum = __term;
  for (int __k = 1; fabsl(__term) > fabsl(__sum) * 1e-21L; __k++) {
    __term *= __x * __x / (4 * __k * (__k + __order));
    __sum += __term;
  }
  return __sum;
}

static inline long double __warplab_extra_cyl_bessel_i0(long double __x) {
  return __warplab_bessel_i(0, __x);
}
static inline long double __warplab_extra_cyl_bessel_i1(long double __x) {
  return __warplab_bessel_i(1, __x);
}

static inline long double __warplab_extra_lgamma(long double __x) {
  int __sign; // plain lgammal would store it in the program's signgam
  return lgammal_r(__x, &__sign);
}

static inline long double __warplab_extra_rcbrt(long double __x) { return 1 / cbrtl(__x); }
static inline long double __warplab_extra_rhypot(long double __a, long double __b) {
  return 1 / hypotl(__a, __b);
}
static inline long double __warplab_extra_norm3d(long double __a, long double __b,
                                                 long double __c) {
  return hypotl(hypotl(__a, __b), __c);
}
static inline long double __warplab_extra_norm4d(long double __a, long double __b, long double __c,
                                                 long double __d) {
  return hypotl(hypotl(__a, __b), hypotl(__c, __d));
}
static inline long double __warplab_extra_rnorm3d(long double __a, long double __b,
                                                  long double __c) {
  return 1 / __warplab_extra_norm3d(__a, __b, __c);
}
static inline long double __warplab_extra_rnorm4d(long double __a, long double __b, long double __c,
                                                  long double __d) {
  return 1 / __warplab_extra_norm4d(__a, __b, __c, __d);
}
