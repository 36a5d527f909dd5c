// The math functions that are calls, not instructions. Device code calls `__warplab_NAME` for
// double and `__warplab_NAMEf` for float. warplab/device_math.h declares them from these tables,
// and the virtual GPU answers them from the same tables.
//
// A row is X(name, operands, method). The method is the quickest way for the host to stay within
// the error that CUDA documents:
//   VECTOR  the virtual GPU's own, for many lanes at once
//   LIBM    the C library's function of the same type
//   DOUBLE  its double function, for both types
//   WIDER   its function of the next wider type
//   EXTRA   the long double function in warplab/math_extras.h
#pragma once

// clang-format off

// Those of <cmath>, which adds their overloads for float and for integers.
#define __WARPLAB_STANDARD_MATH(X) \
  X(acos, 1, VECTOR)   X(acosh, 1, VECTOR)   X(asin, 1, VECTOR)    X(asinh, 1, VECTOR) \
  X(atan, 1, VECTOR)   X(atan2, 2, VECTOR)   X(atanh, 1, VECTOR)   X(cbrt, 1, VECTOR) \
  X(cos, 1, VECTOR)    X(cosh, 1, VECTOR)    X(erf, 1, VECTOR)     X(erfc, 1, VECTOR) \
  X(exp, 1, VECTOR)    X(exp2, 1, VECTOR)    X(expm1, 1, VECTOR)   X(fmod, 2, VECTOR) \
  X(hypot, 2, VECTOR)  X(lgamma, 1, EXTRA)   X(log, 1, VECTOR)     X(log10, 1, VECTOR) \
  X(log1p, 1, VECTOR)  X(log2, 1, VECTOR)    X(logb, 1, LIBM)      X(nextafter, 2, LIBM) \
  X(pow, 2, VECTOR)    X(remainder, 2, LIBM) X(sin, 1, VECTOR)     X(sinh, 1, VECTOR) \
  X(tan, 1, VECTOR)    X(tanh, 1, VECTOR)    X(tgamma, 1, WIDER)

// Those that the host's C library has, but C++ does not overload.
#define __WARPLAB_POSIX_MATH(X) \
  X(exp10, 1, VECTOR)  X(j0, 1, DOUBLE)      X(j1, 1, DOUBLE)      X(y0, 1, DOUBLE) \
  X(y1, 1, DOUBLE)

// CUDA's own, which host code can call too.
#define __WARPLAB_CUDA_MATH(X) \
  X(cospi, 1, VECTOR)  X(erfcinv, 1, VECTOR) X(erfcx, 1, EXTRA)    X(erfinv, 1, VECTOR) \
  X(normcdf, 1, VECTOR) X(normcdfinv, 1, VECTOR) X(rcbrt, 1, EXTRA)  X(sinpi, 1, VECTOR) \
  X(cyl_bessel_i0, 1, EXTRA) X(cyl_bessel_i1, 1, EXTRA)

// CUDA's own, for device code only.
#define __WARPLAB_CUDA_DEVICE_MATH(X) \
  X(norm3d, 3, EXTRA)  X(norm4d, 4, EXTRA)   X(rhypot, 2, EXTRA)   X(rnorm3d, 3, EXTRA) \
  X(rnorm4d, 4, EXTRA)

// clang-format on
