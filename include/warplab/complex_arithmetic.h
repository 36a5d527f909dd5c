// The functions that clang calls to multiply and divide complex numbers, std::complex included. A
// host gets them from its compiler's support library. These do not recover infinities from NaN
// results.
#pragma once

#include "device_math.h"

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)

// Dividing through by the divisor's larger part keeps its square from overflowing.
#define __WARPLAB_COMPLEX(T, f, multiply, divide)                                                  \
  extern "C" __device__ __WARPLAB_INLINE T _Complex multiply(T __a, T __b, T __c, T __d) {         \
    return {__a * __c - __b * __d, __a * __d + __b * __c};                                         \
  }                                                                                                \
  extern "C" __device__ __WARPLAB_INLINE T _Complex divide(T __a, T __b, T __c, T __d) {           \
    T __scale = fmax##f(fabs##f(__c), fabs##f(__d));                                               \
    T __c_scaled = __c / __scale, __d_scaled = __d / __scale;                                      \
    T __divisor = __c * __c_scaled + __d * __d_scaled;                                             \
    return {(__a * __c_scaled + __b * __d_scaled) / __divisor,                                     \
            (__b * __c_scaled - __a * __d_scaled) / __divisor};                                    \
  }

__WARPLAB_COMPLEX(float, f, __mulsc3, __divsc3)
__WARPLAB_COMPLEX(double, , __muldc3, __divdc3)
#undef __WARPLAB_COMPLEX

#endif
