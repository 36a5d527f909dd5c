// The SIMD intrinsics, which treat a word as two or four integers, and those for dynamic
// programming. All are replaceable, since programs for older cards bring their own.
#pragma once

#include "device_defines.h"

#define __WARPLAB_PACKED(name, form)                                                               \
  __WARPLAB_REPLACEABLE __WARPLAB_DEVICE unsigned int name(unsigned int __a, unsigned int __b) {   \
    unsigned int __d;                                                                              \
    asm(form " %0, %1, %2, 0;" : "=r"(__d) : "r"(__a), "r"(__b));                                  \
    return __d;                                                                                    \
  }
#define __WARPLAB_DERIVED(name, parameters, ...)                                                   \
  __WARPLAB_REPLACEABLE __WARPLAB_DEVICE unsigned int name parameters { return __VA_ARGS__; }

// `s` is s for signed parts, and u for unsigned ones.
#define __WARPLAB_OPERATION(name, n, opcode, s, modifier)                                          \
  __WARPLAB_PACKED(name##n, #opcode #n "." #s "32." #s "32." #s "32" modifier)

// __vset gives 1 in each part where the relation holds, and __vcmp gives all ones.
#define __WARPLAB_RELATION(name, n, relation, s)                                                   \
  __WARPLAB_PACKED(__vset##name##n, "vset" #n "." #s "32." #s "32." #relation)                     \
  __WARPLAB_DERIVED(__vcmp##name##n, (unsigned int __a, unsigned int __b),                         \
                    __vsub##n<0>(0, __vset##name##n<0>(__a, __b)))

#define __WARPLAB_BY_SIGN(n, s)                                                                    \
  __WARPLAB_OPERATION(__vabsdiff##s, n, vabsdiff, s, "")                                           \
  __WARPLAB_OPERATION(__vsad##s, n, vabsdiff, s, ".add")                                           \
  __WARPLAB_OPERATION(__vavg##s, n, vavrg, s, "")                                                  \
  __WARPLAB_OPERATION(__vmax##s, n, vmax, s, "")                                                   \
  __WARPLAB_OPERATION(__vmin##s, n, vmin, s, "")                                                   \
  __WARPLAB_RELATION(lt##s, n, lt, s)                                                              \
  __WARPLAB_RELATION(le##s, n, le, s)                                                              \
  __WARPLAB_RELATION(gt##s, n, gt, s)                                                              \
  __WARPLAB_RELATION(ge##s, n, ge, s)

#define __WARPLAB_PARTS(n, lowest_bits)                                                            \
  __WARPLAB_OPERATION(__vadd, n, vadd, u, "")                                                      \
  __WARPLAB_OPERATION(__vaddss, n, vadd, s, ".sat")                                                \
  __WARPLAB_OPERATION(__vaddus, n, vadd, u, ".sat")                                                \
  __WARPLAB_OPERATION(__vsub, n, vsub, u, "")                                                      \
  __WARPLAB_OPERATION(__vsubss, n, vsub, s, ".sat")                                                \
  __WARPLAB_OPERATION(__vsubus, n, vsub, u, ".sat")                                                \
  __WARPLAB_BY_SIGN(n, s)                                                                          \
  __WARPLAB_BY_SIGN(n, u)                                                                          \
  __WARPLAB_RELATION(eq, n, eq, u)                                                                 \
  __WARPLAB_RELATION(ne, n, ne, u)                                                                 \
  __WARPLAB_DERIVED(__vneg##n, (unsigned int __a), __vsub##n<0>(0, __a))                           \
  __WARPLAB_DERIVED(__vnegss##n, (unsigned int __a), __vsubss##n<0>(0, __a))                       \
  __WARPLAB_DERIVED(__vabs##n, (unsigned int __a), __vabsdiffs##n<0>(__a, 0))                      \
  __WARPLAB_DERIVED(__vabsss##n, (unsigned int __a), __vmaxs##n<0>(__a, __vnegss##n<0>(__a)))      \
  __WARPLAB_DERIVED(__vhaddu##n, (unsigned int __a, unsigned int __b),                             \
                    __vadd##n<0>(__a & __b, ((__a ^ __b) & ~lowest_bits) >> 1))

__WARPLAB_PARTS(2, 0x00010001U)
__WARPLAB_PARTS(4, 0x01010101U)

#undef __WARPLAB_PARTS
#undef __WARPLAB_BY_SIGN
#undef __WARPLAB_RELATION
#undef __WARPLAB_OPERATION
#undef __WARPLAB_DERIVED
#undef __WARPLAB_PACKED

// The host has the rest too. `_Part` is the type of a word's one or two parts.
template <class _Part, bool __larger> struct __warplab_extreme {
  __WARPLAB_HOST_DEVICE bool __wins(_Part __a, _Part __b) {
    return __larger ? __a >= __b : __a <= __b;
  }
  __WARPLAB_HOST_DEVICE unsigned int __of(unsigned int __a, unsigned int __b) {
    if (sizeof(_Part) == 4) return __wins(__a, __b) ? __a : __b;
    return ((__wins(__a, __b) ? __a : __b) & 0xffff) |
           ((__wins(__a >> 16, __b >> 16) ? __a : __b) & 0xffff0000);
  }
  __WARPLAB_HOST_DEVICE unsigned int __sum(unsigned int __a, unsigned int __b) {
    return sizeof(_Part) == 4 ? __a + __b
                              : ((__a + __b) & 0xffff) | ((__a >> 16) + (__b >> 16)) << 16;
  }
};

#define __WARPLAB_DYNAMIC __WARPLAB_REPLACEABLE __WARPLAB_HOST_DEVICE
#define __WARPLAB_EXTREMES(m, suffix, T, ...)                                                      \
  __WARPLAB_DYNAMIC T __vi##m##3_##suffix(T __a, T __b, T __c) {                                   \
    return __VA_ARGS__::__of(__VA_ARGS__::__of(__a, __b), __c);                                    \
  }                                                                                                \
  __WARPLAB_DYNAMIC T __viadd##m##_##suffix(T __a, T __b, T __c) {                                 \
    return __VA_ARGS__::__of(__VA_ARGS__::__sum(__a, __b), __c);                                   \
  }

// Those that end in _relu give 0 in place of a negative part.
#define __WARPLAB_RELU(m, larger, suffix, T, Part)                                                 \
  __WARPLAB_DYNAMIC T __vi##m##_##suffix##_relu(T __a, T __b) {                                    \
    return __warplab_extreme<Part, true>::__of(__warplab_extreme<Part, larger>::__of(__a, __b),    \
                                               0);                                                 \
  }                                                                                                \
  __WARPLAB_DYNAMIC T __vi##m##3_##suffix##_relu(T __a, T __b, T __c) {                            \
    return __warplab_extreme<Part, true>::__of(__vi##m##3_##suffix<0>(__a, __b, __c), 0);          \
  }                                                                                                \
  __WARPLAB_DYNAMIC T __viadd##m##_##suffix##_relu(T __a, T __b, T __c) {                          \
    return __warplab_extreme<Part, true>::__of(__viadd##m##_##suffix<0>(__a, __b, __c), 0);        \
  }

#define __WARPLAB_OF_WORDS(m, larger, suffix, T)                                                   \
  __WARPLAB_EXTREMES(m, suffix, T, __warplab_extreme<T, larger>)                                   \
  __WARPLAB_DYNAMIC T __vib##m##_##suffix(T __a, T __b, bool *__a_wins) {                          \
    return (*__a_wins = __warplab_extreme<T, larger>::__wins(__a, __b)) ? __a : __b;               \
  }

#define __WARPLAB_OF_HALVES(m, larger, suffix, Part)                                               \
  __WARPLAB_EXTREMES(m, suffix, unsigned int, __warplab_extreme<Part, larger>)                     \
  __WARPLAB_DYNAMIC unsigned int __vib##m##_##suffix(unsigned int __a, unsigned int __b,           \
                                                     bool *__a_wins_high, bool *__a_wins_low) {    \
    *__a_wins_high = __warplab_extreme<Part, larger>::__wins(__a >> 16, __b >> 16);                \
    *__a_wins_low = __warplab_extreme<Part, larger>::__wins(__a, __b);                             \
    return __warplab_extreme<Part, larger>::__of(__a, __b);                                        \
  }

#define __WARPLAB_FAMILY(m, larger)                                                                \
  __WARPLAB_OF_WORDS(m, larger, s32, int)                                                          \
  __WARPLAB_OF_WORDS(m, larger, u32, unsigned int)                                                 \
  __WARPLAB_OF_HALVES(m, larger, s16x2, short)                                                     \
  __WARPLAB_OF_HALVES(m, larger, u16x2, unsigned short)                                            \
  __WARPLAB_RELU(m, larger, s32, int, int)                                                         \
  __WARPLAB_RELU(m, larger, s16x2, unsigned int, short)

__WARPLAB_FAMILY(max, true)
__WARPLAB_FAMILY(min, false)

#undef __WARPLAB_FAMILY
#undef __WARPLAB_OF_HALVES
#undef __WARPLAB_OF_WORDS
#undef __WARPLAB_RELU
#undef __WARPLAB_EXTREMES
#undef __WARPLAB_DYNAMIC
