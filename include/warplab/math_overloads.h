// What CUDA adds to <cmath>: its own functions for host code, their overloads for float, and min
// and max in the global namespace. This comes after <cmath>.
#pragma once

#include "device_math.h"
#include "math_extras.h"

// Newer C libraries have some of these, such as sinpi, and then theirs are called.
#define __WARPLAB_HOST __WARPLAB_REPLACEABLE static __WARPLAB_INLINE

#define __WARPLAB_HOST_MATH(name, operands, method)                                                \
  __WARPLAB_HOST float name##f(float __a) { return (float)__warplab_extra_##name(__a); }           \
  __WARPLAB_HOST double name(double __a) { return (double)__warplab_extra_##name(__a); }
__WARPLAB_CUDA_MATH(__WARPLAB_HOST_MATH)
#undef __WARPLAB_HOST_MATH

__WARPLAB_HOST float rsqrtf(float __a) { return (float)(1 / sqrt((double)__a)); }
__WARPLAB_HOST double rsqrt(double __a) { return 1 / sqrt(__a); }
__WARPLAB_HOST void sincospif(float __a, float *__sine, float *__cosine) {
  *__sine = sinpif(__a);
  *__cosine = cospif(__a);
}
__WARPLAB_HOST void sincospi(double __a, double *__sine, double *__cosine) {
  *__sine = sinpi(__a);
  *__cosine = cospi(__a);
}
#undef __WARPLAB_HOST

// These accept only a float itself, so that an integer picks the double function.
template <class _Tp, class _Result = float>
using __warplab_if_float = typename std::enable_if<std::is_same<_Tp, float>::value, _Result>::type;

#define __WARPLAB_FLOAT_OVERLOAD(name, operands, method)                                           \
  template <class _Tp> __WARPLAB_HOST_DEVICE __warplab_if_float<_Tp> name(_Tp __a) {               \
    return name##f(__a);                                                                           \
  }
__WARPLAB_POSIX_MATH(__WARPLAB_FLOAT_OVERLOAD)
__WARPLAB_CUDA_MATH(__WARPLAB_FLOAT_OVERLOAD)
__WARPLAB_FLOAT_OVERLOAD(rsqrt, 1, LIBM)
#undef __WARPLAB_FLOAT_OVERLOAD

template <class _Tp> __WARPLAB_HOST_DEVICE __warplab_if_float<_Tp> jn(int __order, _Tp __a) {
  return jnf(__order, __a);
}
template <class _Tp> __WARPLAB_HOST_DEVICE __warplab_if_float<_Tp> yn(int __order, _Tp __a) {
  return ynf(__order, __a);
}
__WARPLAB_HOST_DEVICE void sincos(float __a, float *__sine, float *__cosine) {
  sincosf(__a, __sine, __cosine);
}
__WARPLAB_HOST_DEVICE void sincospi(float __a, float *__sine, float *__cosine) {
  sincospif(__a, __sine, __cosine);
}

// A .cpp file, which nvcc leaves to the host's compiler, may well define its own min and max.
#define __WARPLAB_INTEGER_MIN_MAX(prefix, T, A, B)                                                 \
  __WARPLAB_REPLACEABLE __WARPLAB_HOST_DEVICE T prefix##min(A __a, B __b) {                        \
    return (T)__a < (T)__b ? (T)__a : (T)__b;                                                      \
  }                                                                                                \
  __WARPLAB_REPLACEABLE __WARPLAB_HOST_DEVICE T prefix##max(A __a, B __b) {                        \
    return (T)__a > (T)__b ? (T)__a : (T)__b;                                                      \
  }

#define __WARPLAB_MIN_MAX(T)                                                                       \
  __WARPLAB_INTEGER_MIN_MAX(, T, T, T)                                                             \
  __WARPLAB_INTEGER_MIN_MAX(, unsigned T, unsigned T, unsigned T)                                  \
  __WARPLAB_INTEGER_MIN_MAX(, unsigned T, T, unsigned T)                                           \
  __WARPLAB_INTEGER_MIN_MAX(, unsigned T, unsigned T, T)

__WARPLAB_MIN_MAX(int)
__WARPLAB_MIN_MAX(long)
__WARPLAB_MIN_MAX(long long)
__WARPLAB_INTEGER_MIN_MAX(u, unsigned int, unsigned int, unsigned int)
__WARPLAB_INTEGER_MIN_MAX(ll, long long, long long, long long)
__WARPLAB_INTEGER_MIN_MAX(ull, unsigned long long, unsigned long long, unsigned long long)
#undef __WARPLAB_MIN_MAX
#undef __WARPLAB_INTEGER_MIN_MAX

#define __WARPLAB_MIN_MAX(T, f, A, B)                                                              \
  __WARPLAB_REPLACEABLE __WARPLAB_HOST_DEVICE T min(A __a, B __b) {                                \
    return __builtin_fmin##f(__a, __b);                                                            \
  }                                                                                                \
  __WARPLAB_REPLACEABLE __WARPLAB_HOST_DEVICE T max(A __a, B __b) {                                \
    return __builtin_fmax##f(__a, __b);                                                            \
  }

__WARPLAB_MIN_MAX(float, f, float, float)
__WARPLAB_MIN_MAX(double, , double, double)
__WARPLAB_MIN_MAX(double, , float, double)
__WARPLAB_MIN_MAX(double, , double, float)
#undef __WARPLAB_MIN_MAX
