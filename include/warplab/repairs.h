// What the toolchain's edits of a source refer to, when they put nvcc's liberties in clang's terms.
#pragma once

#include "barriers.h"
#include "conversions.h"
#include "float_intrinsics.h"

// Device code for an inline function is made only if a kernel calls it.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define __WARPLAB_IF_CALLED __inline__
#else
#define __WARPLAB_IF_CALLED
#endif

// A __shared__ variable of the type __type_of_NAME, whose constructor does not run.
template <class _Tp> struct __warplab_storage {
  __attribute__((aligned(__alignof__(_Tp)))) char __bytes[sizeof(_Tp)];
};
#define __WARPLAB_UNCONSTRUCTED(name)                                                              \
  __type_of_##name &name = *({                                                                     \
    __shared__ __warplab_storage<__type_of_##name> name;                                           \
    (__type_of_##name *)&name;                                                                     \
  })

// Arithmetic on a void * counts bytes: `p + __warplab_bytes() + n` and `p += __warplab_bytes() =
// n`.
struct __warplab_bytes {
  long __count;
  __host__ __device__ __WARPLAB_INLINE __warplab_bytes operator=(long __n) const { return {__n}; }
  friend __host__ __device__ __WARPLAB_INLINE char *operator+(const void *__p, __warplab_bytes) {
    return (char *)__p;
  }
  template <class _Void>
  friend __host__ __device__ __WARPLAB_INLINE _Void *&operator+=(_Void *&__p, __warplab_bytes __n) {
    return __p = (char *)__p + __n.__count;
  }
};

namespace __warplab_old {
#define __WARPLAB_RENAMED(name, today)                                                             \
  template <class... _Args>                                                                        \
  __attribute__((deprecated("CUDA has removed it; use " #today))) __WARPLAB_DEVICE auto name(      \
      _Args... __args)                                                                             \
      ->decltype(today(__args...)) {                                                               \
    return today(__args...);                                                                       \
  }
__WARPLAB_RENAMED(saturate, __saturatef)
__WARPLAB_RENAMED(float_as_int, __float_as_int)
__WARPLAB_RENAMED(int_as_float, __int_as_float)
__WARPLAB_RENAMED(float_as_uint, __float_as_uint)
__WARPLAB_RENAMED(uint_as_float, __uint_as_float)
__WARPLAB_RENAMED(float2int, __float2int_rz)
__WARPLAB_RENAMED(float2uint, __float2uint_rz)
__WARPLAB_RENAMED(int2float, __int2float_rn)
__WARPLAB_RENAMED(uint2float, __uint2float_rn)
#undef __WARPLAB_RENAMED
__attribute__((deprecated("CUDA has removed it; use __syncthreads"))) __WARPLAB_DEVICE void
syncthreads() {
  __syncthreads();
}
} // namespace __warplab_old
