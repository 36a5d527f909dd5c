// CUDA's complex numbers and their arithmetic, for host and device code. Valid C and C++.
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_

#include <math.h>

#include "vector_types.h"

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

#define __WARPLAB_COMPLEX_CALL static __host__ __device__ __inline__

// `f` is the suffix of T's functions. Division scales by the divisor's size, whose square might
// overflow.
#define __WARPLAB_COMPLEX(Complex, T, f)                                                           \
  __WARPLAB_COMPLEX_CALL Complex make_##Complex(T __x, T __y) {                                    \
    Complex __z = {__x, __y};                                                                      \
    return __z;                                                                                    \
  }                                                                                                \
  __WARPLAB_COMPLEX_CALL T cuCreal##f(Complex __z) { return __z.x; }                               \
  __WARPLAB_COMPLEX_CALL T cuCimag##f(Complex __z) { return __z.y; }                               \
  __WARPLAB_COMPLEX_CALL T cuCabs##f(Complex __z) { return hypot##f(__z.x, __z.y); }               \
  __WARPLAB_COMPLEX_CALL Complex cuConj##f(Complex __z) { return make_##Complex(__z.x, -__z.y); }  \
  __WARPLAB_COMPLEX_CALL Complex cuCadd##f(Complex __a, Complex __b) {                             \
    return make_##Complex(__a.x + __b.x, __a.y + __b.y);                                           \
  }                                                                                                \
  __WARPLAB_COMPLEX_CALL Complex cuCsub##f(Complex __a, Complex __b) {                             \
    return make_##Complex(__a.x - __b.x, __a.y - __b.y);                                           \
  }                                                                                                \
  __WARPLAB_COMPLEX_CALL Complex cuCmul##f(Complex __a, Complex __b) {                             \
    return make_##Complex(__a.x * __b.x - __a.y * __b.y, __a.x * __b.y + __a.y * __b.x);           \
  }                                                                                                \
  __WARPLAB_COMPLEX_CALL Complex cuCfma##f(Complex __a, Complex __b, Complex __c) {                \
    return cuCadd##f(cuCmul##f(__a, __b), __c);                                                    \
  }                                                                                                \
  __WARPLAB_COMPLEX_CALL Complex cuCdiv##f(Complex __a, Complex __b) {                             \
    T __scale = fmax##f(fabs##f(__b.x), fabs##f(__b.y));                                           \
    Complex __turn = make_##Complex(__b.x / __scale, -__b.y / __scale);                            \
    Complex __top = cuCmul##f(__a, __turn);                                                        \
    T __bottom = cuCmul##f(__b, __turn).x;                                                         \
    return make_##Complex(__top.x / __bottom, __top.y / __bottom);                                 \
  }

__WARPLAB_COMPLEX(cuFloatComplex, float, f)
__WARPLAB_COMPLEX(cuDoubleComplex, double, )
#undef __WARPLAB_COMPLEX

__WARPLAB_COMPLEX_CALL cuComplex make_cuComplex(float __x, float __y) {
  return make_cuFloatComplex(__x, __y);
}
__WARPLAB_COMPLEX_CALL cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex __z) {
  return make_cuDoubleComplex(__z.x, __z.y);
}
__WARPLAB_COMPLEX_CALL cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex __z) {
  return make_cuFloatComplex((float)__z.x, (float)__z.y);
}
#undef __WARPLAB_COMPLEX_CALL

#endif
