// Float and double arithmetic in a named rounding mode, and the fast, approximate functions.
#pragma once

#include "device_defines.h"

// Assembly keeps the optimizer from fusing a multiplication with an addition, which these promise
// never to do. `suffix` is CUDA's name for a rounding mode, and `mode` is PTX's.
#define __WARPLAB_ROUNDED(prefix, suffix, mode, T, type)                                           \
  __WARPLAB_BINARY(prefix##add_##suffix, T, "add." mode, type)                                     \
  __WARPLAB_BINARY(prefix##sub_##suffix, T, "sub." mode, type)                                     \
  __WARPLAB_BINARY(prefix##mul_##suffix, T, "mul." mode, type)                                     \
  __WARPLAB_BINARY(prefix##div_##suffix, T, "div." mode, type)                                     \
  __WARPLAB_UNARY(prefix##rcp_##suffix, T, "rcp." mode, type)                                      \
  __WARPLAB_UNARY(prefix##sqrt_##suffix, T, "sqrt." mode, type)

#define __WARPLAB_ROUNDING_MODE(suffix, mode)                                                      \
  __WARPLAB_ROUNDED(__f, suffix, mode, float, f32)                                                 \
  __WARPLAB_ROUNDED(__d, suffix, mode, double, f64)                                                \
  __WARPLAB_TERNARY(__fmaf_##suffix, float, "fma." mode, f32)                                      \
  __WARPLAB_TERNARY(__fmaf_ieee_##suffix, float, "fma." mode, f32)                                 \
  __WARPLAB_TERNARY(__fma_##suffix, double, "fma." mode, f64)

__WARPLAB_ROUNDING_MODE(rn, "rn")
__WARPLAB_ROUNDING_MODE(rz, "rz")
__WARPLAB_ROUNDING_MODE(ru, "rp")
__WARPLAB_ROUNDING_MODE(rd, "rm")

#undef __WARPLAB_ROUNDING_MODE
#undef __WARPLAB_ROUNDED

__WARPLAB_DEVICE float __frsqrt_rn(float __a) { return (float)__drcp_rn(__dsqrt_rn(__a)); }

__WARPLAB_UNARY(__saturatef, float, "cvt.sat.f32", f32)
__WARPLAB_BINARY(__fdividef, float, "div.approx", f32)
__WARPLAB_UNARY(__sinf, float, "sin.approx", f32)
__WARPLAB_UNARY(__cosf, float, "cos.approx", f32)
__WARPLAB_UNARY(__tanhf, float, "tanh.approx", f32)
__WARPLAB_UNARY(__log2f, float, "lg2.approx", f32)
__WARPLAB_UNARY(__warplab_fast_exp2f, float, "ex2.approx", f32)

__WARPLAB_DEVICE float __tanf(float __a) { return __fdividef(__sinf(__a), __cosf(__a)); }
__WARPLAB_DEVICE float __expf(float __a) { return __warplab_fast_exp2f(__a * 1.442695041f); }
__WARPLAB_DEVICE float __exp10f(float __a) { return __warplab_fast_exp2f(__a * 3.321928095f); }
__WARPLAB_DEVICE float __logf(float __a) { return __log2f(__a) * 0.6931471806f; }
__WARPLAB_DEVICE float __log10f(float __a) { return __log2f(__a) * 0.3010299957f; }
__WARPLAB_DEVICE float __powf(float __a, float __b) {
  return __warplab_fast_exp2f(__b * __log2f(__a));
}
__WARPLAB_DEVICE void __sincosf(float __a, float *__sine, float *__cosine) {
  *__sine = __sinf(__a);
  *__cosine = __cosf(__a);
}
