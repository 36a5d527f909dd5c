// What only the device can do with a 16-bit format: fused operations, mathematics, shuffles and
// atomics. The loads and stores of memory_intrinsics.h take any type.

#define __WARPLAB_FUSED(suffix, form)                                                              \
  __WARPLAB_DEVICE __WARPLAB_ONE __hfma##suffix(__WARPLAB_ONE __a, __WARPLAB_ONE __b,              \
                                                __WARPLAB_ONE __c) {                               \
    __WARPLAB_ONE __d;                                                                             \
    asm(form "." __WARPLAB_PTX " %0, %1, %2, %3;"                                                  \
        : "=h"(__d.__x)                                                                            \
        : "h"(__a.__x), "h"(__b.__x), "h"(__c.__x));                                               \
    return __d;                                                                                    \
  }                                                                                                \
  __WARPLAB_DEVICE __WARPLAB_TWO __hfma2##suffix(__WARPLAB_TWO __a, __WARPLAB_TWO __b,             \
                                                 __WARPLAB_TWO __c) {                              \
    unsigned int __d;                                                                              \
    asm(form "." __WARPLAB_PTX_2 " %0, %1, %2, %3;"                                                \
        : "=r"(__d)                                                                                \
        : "r"(__WARPLAB_WORD(__a)), "r"(__WARPLAB_WORD(__b)), "r"(__WARPLAB_WORD(__c)));           \
    return __WARPLAB_FROM_WORD(__d);                                                               \
  }

__WARPLAB_FUSED(, "fma.rn")
__WARPLAB_FUSED(_sat, "fma.rn.sat")
__WARPLAB_FUSED(_relu, "fma.rn.relu")
#undef __WARPLAB_FUSED

// a * b + c, with each pair as a complex number.
__WARPLAB_DEVICE __WARPLAB_TWO __hcmadd(__WARPLAB_TWO __a, __WARPLAB_TWO __b, __WARPLAB_TWO __c) {
  return {__hfma(__hneg(__a.y), __b.y, __hfma(__a.x, __b.x, __c.x)),
          __hfma(__a.y, __b.x, __hfma(__a.x, __b.y, __c.y))};
}

#define __WARPLAB_FUNCTION(name, of_float)                                                         \
  __WARPLAB_DEVICE __WARPLAB_ONE h##name(__WARPLAB_ONE __a) {                                      \
    return __WARPLAB_NARROW(of_float(__WARPLAB_WIDEN(__a)));                                       \
  }                                                                                                \
  __WARPLAB_DEVICE __WARPLAB_TWO h2##name(__WARPLAB_TWO __a) {                                     \
    return {h##name(__a.x), h##name(__a.y)};                                                       \
  }

__WARPLAB_FUNCTION(ceil, ceilf)
__WARPLAB_FUNCTION(floor, floorf)
__WARPLAB_FUNCTION(rint, rintf)
__WARPLAB_FUNCTION(trunc, truncf)
__WARPLAB_FUNCTION(sqrt, sqrtf)
__WARPLAB_FUNCTION(rsqrt, rsqrtf)
__WARPLAB_FUNCTION(rcp, __frcp_rn)
#undef __WARPLAB_FUNCTION

// These would be rounded twice by way of a float, so the virtual GPU has an instruction for each.
#define __WARPLAB_FUNCTION(name, opcode)                                                           \
  __WARPLAB_DEVICE __WARPLAB_ONE h##name(__WARPLAB_ONE __a) {                                      \
    __WARPLAB_ONE __d;                                                                             \
    asm(#opcode "." __WARPLAB_PTX " %0, %1;" : "=h"(__d.__x) : "h"(__a.__x));                      \
    return __d;                                                                                    \
  }                                                                                                \
  __WARPLAB_DEVICE __WARPLAB_TWO h2##name(__WARPLAB_TWO __a) {                                     \
    return {h##name(__a.x), h##name(__a.y)};                                                       \
  }

__WARPLAB_FUNCTION(exp, exp)
__WARPLAB_FUNCTION(exp2, ex2)
__WARPLAB_FUNCTION(exp10, ex10)
__WARPLAB_FUNCTION(log, log)
__WARPLAB_FUNCTION(log2, lg2)
__WARPLAB_FUNCTION(log10, lg10)
__WARPLAB_FUNCTION(sin, sin)
__WARPLAB_FUNCTION(cos, cos)
__WARPLAB_FUNCTION(tanh, tanh)
__WARPLAB_FUNCTION(tanh_approx, tanh)
#undef __WARPLAB_FUNCTION

#define __WARPLAB_SHUFFLE(name, Lane)                                                              \
  __WARPLAB_WARP __WARPLAB_ONE name(unsigned int __mask, __WARPLAB_ONE __value, Lane __lane,       \
                                    int __width = 32) {                                            \
    return __WARPLAB_FROM_BITS(name(__mask, (unsigned int)__value.__x, __lane, __width));          \
  }                                                                                                \
  __WARPLAB_WARP __WARPLAB_TWO name(unsigned int __mask, __WARPLAB_TWO __value, Lane __lane,       \
                                    int __width = 32) {                                            \
    return __WARPLAB_FROM_WORD(name(__mask, __WARPLAB_WORD(__value), __lane, __width));            \
  }

__WARPLAB_SHUFFLE(__shfl_sync, int)
__WARPLAB_SHUFFLE(__shfl_up_sync, unsigned int)
__WARPLAB_SHUFFLE(__shfl_down_sync, unsigned int)
__WARPLAB_SHUFFLE(__shfl_xor_sync, int)
#undef __WARPLAB_SHUFFLE

__WARPLAB_REPLACEABLE __WARPLAB_DEVICE __WARPLAB_ONE atomicAdd(__WARPLAB_ONE *__address,
                                                               __WARPLAB_ONE __value) {
  __WARPLAB_ONE __old;
  asm volatile("atom.add.noftz." __WARPLAB_PTX " %0, [%1], %2;"
               : "=h"(__old.__x)
               : "l"(__address), "h"(__value.__x)
               : "memory");
  return __old;
}

__WARPLAB_REPLACEABLE __WARPLAB_DEVICE __WARPLAB_TWO atomicAdd(__WARPLAB_TWO *__address,
                                                               __WARPLAB_TWO __value) {
  unsigned int __old;
  asm volatile("atom.add.noftz." __WARPLAB_PTX_2 " %0, [%1], %2;"
               : "=r"(__old)
               : "l"(__address), "r"(__WARPLAB_WORD(__value))
               : "memory");
  return __WARPLAB_FROM_WORD(__old);
}
