// The C math library for device code: sinf, sin and the rest. Simple functions are instructions,
// and the others are calls that the virtual GPU answers (warplab/math_table.h).
//
// This comes before <cmath>, whose `using ::sin` then brings the device's overload into std as
// well.
#pragma once

#include "conversions.h"
#include "float_intrinsics.h"
#include "math_table.h"

#define __WARPLAB_EXTERN_MATH extern "C" __device__ __attribute__((const, nothrow))

#define __WARPLAB_PARAMETERS_1(T) (T __a)
#define __WARPLAB_PARAMETERS_2(T) (T __a, T __b)
#define __WARPLAB_PARAMETERS_3(T) (T __a, T __b, T __c)
#define __WARPLAB_PARAMETERS_4(T) (T __a, T __b, T __c, T __d)
#define __WARPLAB_ARGUMENTS_1 (__a)
#define __WARPLAB_ARGUMENTS_2 (__a, __b)
#define __WARPLAB_ARGUMENTS_3 (__a, __b, __c)
#define __WARPLAB_ARGUMENTS_4 (__a, __b, __c, __d)

#define __WARPLAB_FORWARD(T, name, target, operands)                                               \
  __WARPLAB_DEVICE T name __WARPLAB_PARAMETERS_##operands(T) {                                     \
    return target __WARPLAB_ARGUMENTS_##operands;                                                  \
  }

#define __WARPLAB_CALL(name, operands, method)                                                     \
  __WARPLAB_EXTERN_MATH float __warplab_##name##f __WARPLAB_PARAMETERS_##operands(float);          \
  __WARPLAB_EXTERN_MATH double __warplab_##name __WARPLAB_PARAMETERS_##operands(double);           \
  __WARPLAB_FORWARD(float, name##f, __warplab_##name##f, operands)                                 \
  __WARPLAB_FORWARD(double, name, __warplab_##name, operands)

__WARPLAB_STANDARD_MATH(__WARPLAB_CALL)
__WARPLAB_POSIX_MATH(__WARPLAB_CALL)
__WARPLAB_CUDA_MATH(__WARPLAB_CALL)
__WARPLAB_CUDA_DEVICE_MATH(__WARPLAB_CALL)
#undef __WARPLAB_CALL

// --use_fast_math puts the fast functions in the place of these.
#ifdef __WARPLAB_FAST_MATH
#define __WARPLAB_FAST(name, operands)                                                             \
  extern "C" __device__ __WARPLAB_INLINE float __warplab_##name __WARPLAB_PARAMETERS_##operands(   \
      float) {                                                                                     \
    return __##name __WARPLAB_ARGUMENTS_##operands;                                                \
  }
__WARPLAB_FAST(sinf, 1)
__WARPLAB_FAST(cosf, 1)
__WARPLAB_FAST(tanf, 1)
__WARPLAB_FAST(expf, 1)
__WARPLAB_FAST(exp10f, 1)
__WARPLAB_FAST(logf, 1)
__WARPLAB_FAST(log2f, 1)
__WARPLAB_FAST(log10f, 1)
__WARPLAB_FAST(powf, 2)
#undef __WARPLAB_FAST
#endif

#define __WARPLAB_INSTRUCTION(name, operands)                                                      \
  __WARPLAB_FORWARD(float, name##f, __builtin_##name##f, operands)                                 \
  __WARPLAB_FORWARD(double, name, __builtin_##name, operands)

__WARPLAB_INSTRUCTION(ceil, 1)
__WARPLAB_INSTRUCTION(copysign, 2)
__WARPLAB_INSTRUCTION(fabs, 1)
__WARPLAB_INSTRUCTION(floor, 1)
__WARPLAB_INSTRUCTION(fma, 3)
__WARPLAB_INSTRUCTION(fmax, 2)
__WARPLAB_INSTRUCTION(fmin, 2)
__WARPLAB_INSTRUCTION(nearbyint, 1)
__WARPLAB_INSTRUCTION(rint, 1)
__WARPLAB_INSTRUCTION(trunc, 1)
#undef __WARPLAB_INSTRUCTION

// Some versions of clang make __builtin_sqrtf the approximate instruction.
__WARPLAB_FORWARD(float, sqrtf, __nvvm_sqrt_rn_f, 1)
__WARPLAB_FORWARD(double, sqrt, __nvvm_sqrt_rn_d, 1)
__WARPLAB_UNARY(rsqrtf, float, "rsqrt.approx", f32)
__WARPLAB_UNARY(rsqrt, double, "rsqrt.approx", f64)

// Adding the last number below a half carries a half over, by rounding, but nothing less.
__WARPLAB_DEVICE float roundf(float __a) {
  return truncf(__fadd_rn(__a, copysignf(0.49999997f, __a)));
}
__WARPLAB_DEVICE double round(double __a) {
  return trunc(__dadd_rn(__a, copysign(0.49999999999999994, __a)));
}

// The functions with integers or pointers among their operands and results. `f` is the suffix of
// T's functions.
#define __WARPLAB_MIXED_MATH(T, f)                                                                 \
  __WARPLAB_EXTERN_MATH T __warplab_ldexp##f(T, int);                                              \
  __WARPLAB_EXTERN_MATH int __warplab_ilogb##f(T);                                                 \
  __WARPLAB_EXTERN_MATH int __warplab_quotient##f(T, T);                                           \
  __WARPLAB_EXTERN_MATH T __warplab_jn##f(int, T);                                                 \
  __WARPLAB_EXTERN_MATH T __warplab_yn##f(int, T);                                                 \
  __WARPLAB_DEVICE T ldexp##f(T __a, int __exponent) {                                             \
    return __warplab_ldexp##f(__a, __exponent);                                                    \
  }                                                                                                \
  __WARPLAB_DEVICE T scalbn##f(T __a, int __exponent) { return ldexp##f(__a, __exponent); }        \
  __WARPLAB_DEVICE T scalbln##f(T __a, long __exponent) {                                          \
    return ldexp##f(__a, __exponent < -9999 ? -9999 : __exponent > 9999 ? 9999 : (int)__exponent); \
  }                                                                                                \
  __WARPLAB_DEVICE int ilogb##f(T __a) { return __warplab_ilogb##f(__a); }                         \
  __WARPLAB_DEVICE T jn##f(int __order, T __a) { return __warplab_jn##f(__order, __a); }           \
  __WARPLAB_DEVICE T yn##f(int __order, T __a) { return __warplab_yn##f(__order, __a); }           \
  __WARPLAB_DEVICE T fdim##f(T __a, T __b) { return __a <= __b ? 0 : __a - __b; }                  \
  __WARPLAB_DEVICE T fdivide##f(T __a, T __b) { return __a / __b; }                                \
  __WARPLAB_DEVICE long long llrint##f(T __a) { return __##T##2ll_rn(__a); }                       \
  __WARPLAB_DEVICE long long llround##f(T __a) { return __##T##2ll_rz(round##f(__a)); }            \
  __WARPLAB_DEVICE long lrint##f(T __a) { return llrint##f(__a); }                                 \
  __WARPLAB_DEVICE long lround##f(T __a) { return llround##f(__a); }                               \
  __WARPLAB_DEVICE T nan##f(const char *) { return __builtin_nan##f(""); }                         \
  __WARPLAB_DEVICE T frexp##f(T __a, int *__exponent) {                                            \
    int __power = __a != 0 && __builtin_isfinite(__a) ? ilogb##f(__a) + 1 : 0;                     \
    *__exponent = __power;                                                                         \
    return ldexp##f(__a, -__power);                                                                \
  }                                                                                                \
  __WARPLAB_DEVICE T modf##f(T __a, T *__whole) {                                                  \
    *__whole = trunc##f(__a);                                                                      \
    return copysign##f(__builtin_isinf(__a) ? 0 : __a - trunc##f(__a), __a);                       \
  }                                                                                                \
  __WARPLAB_DEVICE T remquo##f(T __a, T __b, int *__quotient) {                                    \
    *__quotient = __warplab_quotient##f(__a, __b);                                                 \
    return remainder##f(__a, __b);                                                                 \
  }                                                                                                \
  __WARPLAB_DEVICE void sincos##f(T __a, T *__sine, T *__cosine) {                                 \
    *__sine = sin##f(__a);                                                                         \
    *__cosine = cos##f(__a);                                                                       \
  }                                                                                                \
  __WARPLAB_DEVICE void sincospi##f(T __a, T *__sine, T *__cosine) {                               \
    *__sine = sinpi##f(__a);                                                                       \
    *__cosine = cospi##f(__a);                                                                     \
  }                                                                                                \
  __WARPLAB_REPLACEABLE __WARPLAB_DEVICE T norm##f(int __count, const T *__coordinates) {          \
    double __length = 0;                                                                           \
    for (int __i = 0; __i < __count; __i++) __length = hypot(__length, __coordinates[__i]);        \
    return (T)__length;                                                                            \
  }                                                                                                \
  __WARPLAB_DEVICE T rnorm##f(int __count, const T *__coordinates) {                               \
    return 1 / norm##f(__count, __coordinates);                                                    \
  }

__WARPLAB_MIXED_MATH(float, f)
__WARPLAB_MIXED_MATH(double, )
#undef __WARPLAB_MIXED_MATH

__WARPLAB_DEVICE int abs(int __a) { return __a < 0 ? (int)-(unsigned int)__a : __a; }
__WARPLAB_DEVICE long labs(long __a) { return __a < 0 ? (long)-(unsigned long)__a : __a; }
__WARPLAB_DEVICE long long llabs(long long __a) { return labs(__a); }

// The overloads that the C++ library does not make constexpr, and so leaves to the host alone.
namespace std {
__WARPLAB_DEVICE long abs(long __a) { return ::labs(__a); }
__WARPLAB_DEVICE long long abs(long long __a) { return ::llabs(__a); }
__WARPLAB_DEVICE float frexp(float __a, int *__exponent) { return ::frexpf(__a, __exponent); }
__WARPLAB_DEVICE float modf(float __a, float *__whole) { return ::modff(__a, __whole); }
__WARPLAB_DEVICE float remquo(float __a, float __b, int *__quotient) {
  return ::remquof(__a, __b, __quotient);
}
} // namespace std
