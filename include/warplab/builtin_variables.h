// threadIdx, blockIdx, blockDim, gridDim and warpSize.
#pragma once

#include "device_defines.h"

// These cannot be macros, since host code often has variables of its own named blockDim and
// gridDim. Each is an empty object, whose members are properties that read a special register.
#define __WARPLAB_AXIS(axis, special)                                                              \
  __declspec(property(get = __read_##axis)) unsigned int axis;                                     \
  __WARPLAB_DEVICE unsigned int __read_##axis() {                                                  \
    return __nvvm_read_ptx_sreg_##special##_##axis();                                              \
  }

#define __WARPLAB_BUILTIN_VARIABLE(name, special)                                                  \
  struct __warplab_##name {                                                                        \
    __WARPLAB_AXIS(x, special)                                                                     \
    __WARPLAB_AXIS(y, special)                                                                     \
    __WARPLAB_AXIS(z, special)                                                                     \
    __device__ __WARPLAB_INLINE operator uint3() const { return {x, y, z}; }                       \
    typedef void __is_builtin_variable;                                                            \
  };                                                                                               \
  constexpr __warplab_##name name{};

__WARPLAB_BUILTIN_VARIABLE(threadIdx, tid)
__WARPLAB_BUILTIN_VARIABLE(blockIdx, ctaid)
__WARPLAB_BUILTIN_VARIABLE(blockDim, ntid)
__WARPLAB_BUILTIN_VARIABLE(gridDim, nctaid)

#undef __WARPLAB_BUILTIN_VARIABLE
#undef __WARPLAB_AXIS

constexpr int warpSize = 32;
