// Loads and stores with a cache hint, and questions about address spaces.
#pragma once

#include "device_defines.h"

// What one access of this many bytes moves.
template <int __bytes> struct __warplab_word;
template <> struct __warplab_word<1> { unsigned char __bits; };
template <> struct __warplab_word<2> { unsigned short __bits; };
template <> struct __warplab_word<4> { unsigned int __bits; };
template <> struct __warplab_word<8> { unsigned long long __bits; };
template <> struct __warplab_word<16> { uint4 __bits; };

// Keeps an argument out of template deduction, so that it converts as a plain function's would.
template <class _Tp> struct __warplab_same { typedef _Tp __type; };

// Programs for old cards define a template named __ldg. The enable_if attribute tells ours apart.
#define __WARPLAB_LOAD(name, form)                                                                 \
  __WARPLAB_DEVICE void __warplab##name(const void *__p, unsigned char &__d) {                     \
    unsigned short __wide;                                                                         \
    asm volatile(form ".u8 %0, [%1];" : "=h"(__wide) : "l"(__p) : "memory");                       \
    __d = (unsigned char)__wide;                                                                   \
  }                                                                                                \
  __WARPLAB_DEVICE void __warplab##name(const void *__p, unsigned short &__d) {                    \
    asm volatile(form ".b16 %0, [%1];" : "=h"(__d) : "l"(__p) : "memory");                         \
  }                                                                                                \
  __WARPLAB_DEVICE void __warplab##name(const void *__p, unsigned int &__d) {                      \
    asm volatile(form ".b32 %0, [%1];" : "=r"(__d) : "l"(__p) : "memory");                         \
  }                                                                                                \
  __WARPLAB_DEVICE void __warplab##name(const void *__p, unsigned long long &__d) {                \
    asm volatile(form ".b64 %0, [%1];" : "=l"(__d) : "l"(__p) : "memory");                         \
  }                                                                                                \
  __WARPLAB_DEVICE void __warplab##name(const void *__p, uint4 &__d) {                             \
    asm volatile(form ".v4.b32 {%0, %1, %2, %3}, [%4];"                                            \
                 : "=r"(__d.x), "=r"(__d.y), "=r"(__d.z), "=r"(__d.w)                              \
                 : "l"(__p)                                                                        \
                 : "memory");                                                                      \
  }                                                                                                \
  template <class _Tp>                                                                             \
  __WARPLAB_DEVICE __attribute__((enable_if(true, ""))) _Tp name(const _Tp *__p) {                 \
    __warplab_word<sizeof(_Tp)> __word;                                                            \
    __warplab##name(__p, __word.__bits);                                                           \
    return __builtin_bit_cast(_Tp, __word);                                                        \
  }

__WARPLAB_LOAD(__ldg, "ld.global.nc")
__WARPLAB_LOAD(__ldca, "ld.global.ca")
__WARPLAB_LOAD(__ldcg, "ld.global.cg")
__WARPLAB_LOAD(__ldcs, "ld.global.cs")
__WARPLAB_LOAD(__ldlu, "ld.global.lu")
__WARPLAB_LOAD(__ldcv, "ld.global.cv")
#undef __WARPLAB_LOAD

#define __WARPLAB_STORE(name, form)                                                                \
  __WARPLAB_DEVICE void __warplab##name(void *__p, unsigned char __a) {                            \
    asm volatile(form ".u8 [%0], %1;" : : "l"(__p), "h"((unsigned short)__a) : "memory");          \
  }                                                                                                \
  __WARPLAB_DEVICE void __warplab##name(void *__p, unsigned short __a) {                           \
    asm volatile(form ".b16 [%0], %1;" : : "l"(__p), "h"(__a) : "memory");                         \
  }                                                                                                \
  __WARPLAB_DEVICE void __warplab##name(void *__p, unsigned int __a) {                             \
    asm volatile(form ".b32 [%0], %1;" : : "l"(__p), "r"(__a) : "memory");                         \
  }                                                                                                \
  __WARPLAB_DEVICE void __warplab##name(void *__p, unsigned long long __a) {                       \
    asm volatile(form ".b64 [%0], %1;" : : "l"(__p), "l"(__a) : "memory");                         \
  }                                                                                                \
  __WARPLAB_DEVICE void __warplab##name(void *__p, uint4 __a) {                                    \
    asm volatile(form ".v4.b32 [%0], {%1, %2, %3, %4};"                                            \
                 :                                                                                 \
                 : "l"(__p), "r"(__a.x), "r"(__a.y), "r"(__a.z), "r"(__a.w)                        \
                 : "memory");                                                                      \
  }                                                                                                \
  template <class _Tp>                                                                             \
  __WARPLAB_DEVICE void name(_Tp *__p, typename __warplab_same<_Tp>::__type __value) {             \
    __warplab##name(__p, __builtin_bit_cast(__warplab_word<sizeof(_Tp)>, __value).__bits);         \
  }

__WARPLAB_STORE(__stwb, "st.global.wb")
__WARPLAB_STORE(__stcg, "st.global.cg")
__WARPLAB_STORE(__stcs, "st.global.cs")
__WARPLAB_STORE(__stwt, "st.global.wt")
#undef __WARPLAB_STORE

#define __WARPLAB_ADDRESS_SPACE(Name, name, space)                                                 \
  __WARPLAB_DEVICE unsigned int __is##Name(const void *__p) {                                      \
    return __nvvm_isspacep_##space(__p);                                                           \
  }                                                                                                \
  __WARPLAB_DEVICE __SIZE_TYPE__ __cvta_generic_to_##name(const void *__p) {                       \
    __SIZE_TYPE__ __address;                                                                       \
    asm("cvta.to." #space ".u64 %0, %1;" : "=l"(__address) : "l"(__p));                            \
    return __address;                                                                              \
  }                                                                                                \
  __WARPLAB_DEVICE void *__cvta_##name##_to_generic(__SIZE_TYPE__ __address) {                     \
    void *__p;                                                                                     \
    asm("cvta." #space ".u64 %0, %1;" : "=l"(__p) : "l"(__address));                               \
    return __p;                                                                                    \
  }

__WARPLAB_ADDRESS_SPACE(Global, global, global)
__WARPLAB_ADDRESS_SPACE(Shared, shared, shared)
__WARPLAB_ADDRESS_SPACE(Constant, constant, const)
__WARPLAB_ADDRESS_SPACE(Local, local, local)
#undef __WARPLAB_ADDRESS_SPACE

// A cluster has one block.
__WARPLAB_DEVICE unsigned int __isClusterShared(const void *__p) { return __isShared(__p); }

// What libcu++'s annotated pointers call. A policy for the cache changes no result.
__WARPLAB_DEVICE void *__nv_associate_access_property(const void *__p, unsigned long long) {
  return (void *)__p;
}
