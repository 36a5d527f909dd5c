// make_int2, make_float4 and the rest, for host and device code. Valid C and C++.
#ifndef __VECTOR_FUNCTIONS_H__
#define __VECTOR_FUNCTIONS_H__

#include "vector_types.h"

#if defined(__clang__) && defined(__CUDA__)
#include "warplab/device_defines.h"
#define __WARPLAB_MAKE_QUALIFIERS __WARPLAB_HOST_DEVICE
#else
#define __WARPLAB_MAKE_QUALIFIERS static __inline__
#endif

#define __WARPLAB_MAKE(name, parameters, ...)                                                      \
  __WARPLAB_MAKE_QUALIFIERS name make_##name parameters {                                          \
    name __vector = {__VA_ARGS__};                                                                 \
    return __vector;                                                                               \
  }
#define __WARPLAB_MAKE_4(name, T)                                                                  \
  __WARPLAB_MAKE(name, (T __x, T __y, T __z, T __w), __x, __y, __z, __w)

#define __WARPLAB_FAMILY(name, T)                                                                  \
  __WARPLAB_MAKE(name##1, (T __x), __x)                                                            \
  __WARPLAB_MAKE(name##2, (T __x, T __y), __x, __y)                                                \
  __WARPLAB_MAKE(name##3, (T __x, T __y, T __z), __x, __y, __z)                                    \
  __WARPLAB_MAKE_4(name##4, T)
__WARPLAB_VECTOR_FAMILIES(__WARPLAB_FAMILY)
#undef __WARPLAB_FAMILY

#define __WARPLAB_FAMILY(name, T) __WARPLAB_MAKE_4(name##4_16a, T) __WARPLAB_MAKE_4(name##4_32a, T)
__WARPLAB_WIDE_VECTOR_FAMILIES(__WARPLAB_FAMILY)
#undef __WARPLAB_FAMILY

#undef __WARPLAB_MAKE_4
#undef __WARPLAB_MAKE
#undef __WARPLAB_MAKE_QUALIFIERS

#endif
