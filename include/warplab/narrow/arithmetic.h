// Arithmetic and comparisons in a 16-bit format, for one number and for a pair. A float has more
// than twice the digits of either format, so rounding its result again gives the right one.

#define __WARPLAB_OF_ONE(one, two, form, on_host)                                                  \
  __WARPLAB_ANYWHERE __WARPLAB_ONE one(__WARPLAB_ONE __a) {                                        \
    __WARPLAB_ONE __d;                                                                             \
    __WARPLAB_SET(__d.__x, "h", on_host, form "." __WARPLAB_PTX " %0, %1;", "h"(__a.__x));         \
    return __d;                                                                                    \
  }                                                                                                \
  __WARPLAB_ANYWHERE __WARPLAB_TWO two(__WARPLAB_TWO __a) {                                        \
    unsigned int __d;                                                                              \
    __WARPLAB_SET(__d, "r", __WARPLAB_WORD(__WARPLAB_TWO(one(__a.x), one(__a.y))),                 \
                  form "." __WARPLAB_PTX_2 " %0, %1;", "r"(__WARPLAB_WORD(__a)));                  \
    return __WARPLAB_FROM_WORD(__d);                                                               \
  }

#define __WARPLAB_OF_TWO(one, two, form, on_host)                                                  \
  __WARPLAB_ANYWHERE __WARPLAB_ONE one(__WARPLAB_ONE __a, __WARPLAB_ONE __b) {                     \
    __WARPLAB_ONE __d;                                                                             \
    __WARPLAB_SET(__d.__x, "h", on_host, form "." __WARPLAB_PTX " %0, %1, %2;", "h"(__a.__x),      \
                  "h"(__b.__x));                                                                   \
    return __d;                                                                                    \
  }                                                                                                \
  __WARPLAB_ANYWHERE __WARPLAB_TWO two(__WARPLAB_TWO __a, __WARPLAB_TWO __b) {                     \
    unsigned int __d;                                                                              \
    __WARPLAB_SET(__d, "r", __WARPLAB_WORD(__WARPLAB_TWO(one(__a.x, __b.x), one(__a.y, __b.y))),   \
                  form "." __WARPLAB_PTX_2 " %0, %1, %2;", "r"(__WARPLAB_WORD(__a)),               \
                  "r"(__WARPLAB_WORD(__b)));                                                       \
    return __WARPLAB_FROM_WORD(__d);                                                               \
  }

// A product and a sum may be fused unless they name their rounding.
#ifdef __WARPLAB_NEVER_FUSE
#define __WARPLAB_ROUNDING ".rn"
#else
#define __WARPLAB_ROUNDING ""
#endif

#define __WARPLAB_IN_FLOAT(op) __WARPLAB_WIDEN(__a) op __WARPLAB_WIDEN(__b)
#define __WARPLAB_BASIC(name, op)                                                                  \
  __WARPLAB_OF_TWO(__h##name, __h##name##2, #name __WARPLAB_ROUNDING,                              \
                   __WARPLAB_NARROW(__WARPLAB_IN_FLOAT(op)).__x)                                   \
  __WARPLAB_OF_TWO(__h##name##_rn, __h##name##2_rn, #name ".rn", __h##name(__a, __b).__x)          \
  __WARPLAB_OF_TWO(__h##name##_sat, __h##name##2_sat, #name ".sat",                                \
                   __WARPLAB_NARROW(__WARPLAB_IN_FLOAT(op) > 0                                     \
                                        ? __builtin_fminf(__WARPLAB_IN_FLOAT(op), 1)               \
                                        : 0)                                                       \
                       .__x)

#define __WARPLAB_EXTREME(name, larger)                                                            \
  __WARPLAB_OF_TWO(__h##name, __h##name##2, #name,                                                 \
                   __WARPLAB_FORMAT::__extreme(__a.__x, __b.__x, larger, false))                   \
  __WARPLAB_OF_TWO(__h##name##_nan, __h##name##2_nan, #name ".NaN",                                \
                   __WARPLAB_FORMAT::__extreme(__a.__x, __b.__x, larger, true))

__WARPLAB_OF_ONE(__hneg, __hneg2, "neg", __WARPLAB_NARROW(-__WARPLAB_WIDEN(__a)).__x)
__WARPLAB_OF_ONE(__habs, __habs2, "abs",
                 __WARPLAB_NARROW(__builtin_fabsf(__WARPLAB_WIDEN(__a))).__x)
__WARPLAB_BASIC(add, +)
__WARPLAB_BASIC(sub, -)
__WARPLAB_BASIC(mul, *)
__WARPLAB_EXTREME(min, false)
__WARPLAB_EXTREME(max, true)

__WARPLAB_ANYWHERE __WARPLAB_ONE __hdiv(__WARPLAB_ONE __a, __WARPLAB_ONE __b) {
  return __WARPLAB_NARROW(__WARPLAB_IN_FLOAT(/));
}
__WARPLAB_ANYWHERE __WARPLAB_TWO __h2div(__WARPLAB_TWO __a, __WARPLAB_TWO __b) {
  return {__hdiv(__a.x, __b.x), __hdiv(__a.y, __b.y)};
}

// Each half is 1.0 or 0.0.
__WARPLAB_ANYWHERE __WARPLAB_TWO __WARPLAB_NAME(__warplab_, _truths)(bool __x, bool __y) {
  const unsigned short __one = __WARPLAB_FORMAT::__bias << __WARPLAB_FRACTION_BITS;
  return {__WARPLAB_FROM_BITS(__x ? __one : 0), __WARPLAB_FROM_BITS(__y ? __one : 0)};
}

#define __WARPLAB_COMPARE(name, holds)                                                             \
  __WARPLAB_ANYWHERE bool __h##name(__WARPLAB_ONE __a, __WARPLAB_ONE __b) { return holds; }        \
  __WARPLAB_ANYWHERE bool __hb##name##2(__WARPLAB_TWO __a, __WARPLAB_TWO __b) {                    \
    return __h##name(__a.x, __b.x) & __h##name(__a.y, __b.y);                                      \
  }                                                                                                \
  __WARPLAB_ANYWHERE __WARPLAB_TWO __h##name##2(__WARPLAB_TWO __a, __WARPLAB_TWO __b) {            \
    return __WARPLAB_NAME(__warplab_, _truths)(__h##name(__a.x, __b.x), __h##name(__a.y, __b.y));  \
  }                                                                                                \
  __WARPLAB_ANYWHERE unsigned int __h##name##2_mask(__WARPLAB_TWO __a, __WARPLAB_TWO __b) {        \
    return (__h##name(__a.x, __b.x) ? 0xffffU : 0) | (__h##name(__a.y, __b.y) ? 0xffff0000U : 0);  \
  }

// Those that end in u also hold if either operand is NaN.
__WARPLAB_COMPARE(eq, __WARPLAB_IN_FLOAT(==))
__WARPLAB_COMPARE(lt, __WARPLAB_IN_FLOAT(<))
__WARPLAB_COMPARE(le, __WARPLAB_IN_FLOAT(<=))
__WARPLAB_COMPARE(gt, __WARPLAB_IN_FLOAT(>))
__WARPLAB_COMPARE(ge, __WARPLAB_IN_FLOAT(>=))
__WARPLAB_COMPARE(ne, __hlt(__a, __b) | __hgt(__a, __b))
__WARPLAB_COMPARE(equ, !__hne(__a, __b))
__WARPLAB_COMPARE(neu, !__heq(__a, __b))
__WARPLAB_COMPARE(ltu, !__hge(__a, __b))
__WARPLAB_COMPARE(leu, !__hgt(__a, __b))
__WARPLAB_COMPARE(gtu, !__hle(__a, __b))
__WARPLAB_COMPARE(geu, !__hlt(__a, __b))

__WARPLAB_ANYWHERE bool __hisnan(__WARPLAB_ONE __a) {
  return (__a.__x & 0x7fff) > __WARPLAB_FORMAT::__infinity;
}
__WARPLAB_ANYWHERE __WARPLAB_TWO __hisnan2(__WARPLAB_TWO __a) {
  return __WARPLAB_NAME(__warplab_, _truths)(__hisnan(__a.x), __hisnan(__a.y));
}
__WARPLAB_ANYWHERE int __hisinf(__WARPLAB_ONE __a) {
  return (__a.__x & 0x7fff) != __WARPLAB_FORMAT::__infinity ? 0 : __a.__x >> 15 ? -1 : 1;
}

#undef __WARPLAB_COMPARE
#undef __WARPLAB_EXTREME
#undef __WARPLAB_BASIC
#undef __WARPLAB_IN_FLOAT
#undef __WARPLAB_ROUNDING
#undef __WARPLAB_OF_TWO
#undef __WARPLAB_OF_ONE
