// Conversions to and from a 16-bit format in each rounding mode, and moves between a pair's halves.

__WARPLAB_ANYWHERE unsigned short __WARPLAB_NAME(__, _as_ushort)(__WARPLAB_ONE __a) {
  return __a.__x;
}
__WARPLAB_ANYWHERE short __WARPLAB_NAME(__, _as_short)(__WARPLAB_ONE __a) { return (short)__a.__x; }
__WARPLAB_ANYWHERE __WARPLAB_ONE __WARPLAB_NAME(__ushort_as_, )(unsigned short __bits) {
  return __WARPLAB_ONE_RAW{__bits};
}
__WARPLAB_ANYWHERE __WARPLAB_ONE __WARPLAB_NAME(__short_as_, )(short __bits) {
  return __WARPLAB_ONE_RAW{(unsigned short)__bits};
}

#define __WARPLAB_FROM(name, mode, T, type, on_host)                                               \
  __WARPLAB_ANYWHERE __WARPLAB_ONE name(T __a) {                                                   \
    __WARPLAB_ONE __d;                                                                             \
    __WARPLAB_SET(__d.__x, "h", __WARPLAB_FORMAT::on_host(__a, __warplab_##mode),                  \
                  "cvt." #mode "." __WARPLAB_PTX "." #type " %0, %1;",                             \
                  __WARPLAB_REGISTER_##type(__a));                                                 \
    return __d;                                                                                    \
  }
#define __WARPLAB_FROM_IN_ALL_MODES(prefix, ...)                                                   \
  __WARPLAB_FROM(__WARPLAB_NAME(prefix, _rn), rn, __VA_ARGS__)                                     \
  __WARPLAB_FROM(__WARPLAB_NAME(prefix, _rz), rz, __VA_ARGS__)                                     \
  __WARPLAB_FROM(__WARPLAB_NAME(prefix, _rd), rm, __VA_ARGS__)                                     \
  __WARPLAB_FROM(__WARPLAB_NAME(prefix, _ru), rp, __VA_ARGS__)

#define __WARPLAB_TO(suffix, mode, T, type, Register, register_type)                               \
  __WARPLAB_ANYWHERE T __WARPLAB_NAME(__, suffix)(__WARPLAB_ONE __a) {                             \
    Register __d;                                                                                  \
    __WARPLAB_SET(__d, __WARPLAB_REGISTER_##register_type,                                         \
                  __WARPLAB_FORMAT::__to_integer<T>(__a.__x, __warplab_##mode),                    \
                  "cvt." #mode "i." #type "." __WARPLAB_PTX " %0, %1;", "h"(__a.__x));             \
    return (T)__d;                                                                                 \
  }
#define __WARPLAB_INTEGER(name, T, type)                                                           \
  __WARPLAB_FROM_IN_ALL_MODES(__##name##2, T, type, __from_integer)                                \
  __WARPLAB_TO(2##name##_rn, rn, T, type, T, type)                                                 \
  __WARPLAB_TO(2##name##_rz, rz, T, type, T, type)                                                 \
  __WARPLAB_TO(2##name##_rd, rm, T, type, T, type)                                                 \
  __WARPLAB_TO(2##name##_ru, rp, T, type, T, type)

__WARPLAB_FROM(__WARPLAB_NAME(__double2, ), rn, double, f64, __from_real)
__WARPLAB_FROM(__WARPLAB_NAME(__float2, ), rn, float, f32, __from_real)
__WARPLAB_FROM_IN_ALL_MODES(__float2, float, f32, __from_real)
__WARPLAB_INTEGER(short, short, s16)
__WARPLAB_INTEGER(ushort, unsigned short, u16)
__WARPLAB_INTEGER(int, int, s32)
__WARPLAB_INTEGER(uint, unsigned int, u32)
__WARPLAB_INTEGER(ll, long long, s64)
__WARPLAB_INTEGER(ull, unsigned long long, u64)
__WARPLAB_TO(2char_rz, rz, signed char, s8, short, s16)
__WARPLAB_TO(2uchar_rz, rz, unsigned char, u8, unsigned short, u16)

#undef __WARPLAB_INTEGER
#undef __WARPLAB_TO
#undef __WARPLAB_FROM_IN_ALL_MODES
#undef __WARPLAB_FROM

__WARPLAB_ANYWHERE float __WARPLAB_NAME(__, 2float)(__WARPLAB_ONE __a) {
  float __d;
  __WARPLAB_SET(__d, "f", __WARPLAB_FORMAT::__to_float(__a.__x),
                "cvt.f32." __WARPLAB_PTX " %0, %1;", "h"(__a.__x));
  return __d;
}

#ifndef __WARPLAB_NO_CONVERSIONS
#define __WARPLAB_DEFINE(T, prefix, Argument)                                                      \
  __WARPLAB_ANYWHERE __WARPLAB_ONE::__WARPLAB_ONE(T __value)                                       \
      : __x(__WARPLAB_NAME(prefix, _rn)((Argument)__value).__x) {}
__WARPLAB_NUMBERS(__WARPLAB_DEFINE)
#undef __WARPLAB_DEFINE
__WARPLAB_ANYWHERE __WARPLAB_ONE::__WARPLAB_ONE(double __value)
    : __x(__WARPLAB_NAME(__double2, )(__value).__x) {}

#define __WARPLAB_DEFINE(T, suffix)                                                                \
  __WARPLAB_ANYWHERE __WARPLAB_ONE::operator T() const {                                           \
    return (T)__WARPLAB_NAME(__, suffix)(*this);                                                   \
  }
__WARPLAB_INTEGERS(__WARPLAB_DEFINE)
__WARPLAB_DEFINE(float, 2float)
#undef __WARPLAB_DEFINE
#endif
#undef __WARPLAB_NUMBERS
#undef __WARPLAB_INTEGERS

#define __WARPLAB_PAIR(name, parameters, ...)                                                      \
  __WARPLAB_ANYWHERE __WARPLAB_TWO name parameters { return {__VA_ARGS__}; }

__WARPLAB_PAIR(__WARPLAB_NAME(make_, 2), (__WARPLAB_ONE __a, __WARPLAB_ONE __b), __a, __b)
__WARPLAB_PAIR(__WARPLAB_NAME(__halves2, 2), (__WARPLAB_ONE __a, __WARPLAB_ONE __b), __a, __b)
__WARPLAB_PAIR(__WARPLAB_NAME(__low2, 2), (__WARPLAB_TWO __a), __a.x, __a.x)
__WARPLAB_PAIR(__WARPLAB_NAME(__high2, 2), (__WARPLAB_TWO __a), __a.y, __a.y)
__WARPLAB_PAIR(__WARPLAB_NAME(__lows2, 2), (__WARPLAB_TWO __a, __WARPLAB_TWO __b), __a.x, __b.x)
__WARPLAB_PAIR(__WARPLAB_NAME(__highs2, 2), (__WARPLAB_TWO __a, __WARPLAB_TWO __b), __a.y, __b.y)
__WARPLAB_PAIR(__lowhigh2highlow, (__WARPLAB_TWO __a), __a.y, __a.x)
__WARPLAB_PAIR(__WARPLAB_NAME(__float2, 2_rn), (float __a), __WARPLAB_NARROW(__a),
               __WARPLAB_NARROW(__a))
__WARPLAB_PAIR(__WARPLAB_NAME(__floats2, 2_rn), (float __a, float __b), __WARPLAB_NARROW(__a),
               __WARPLAB_NARROW(__b))
__WARPLAB_PAIR(__WARPLAB_NAME(__float22, 2_rn), (float2 __a), __WARPLAB_NARROW(__a.x),
               __WARPLAB_NARROW(__a.y))
#if __WARPLAB_FRACTION_BITS == 10
__WARPLAB_PAIR(__half2half2, (__half __a), __a, __a)
#else
__WARPLAB_PAIR(__bfloat162bfloat162, (__nv_bfloat16 __a), __a, __a)
#endif
#undef __WARPLAB_PAIR

__WARPLAB_ANYWHERE __WARPLAB_ONE __WARPLAB_NAME(__low2, )(__WARPLAB_TWO __a) { return __a.x; }
__WARPLAB_ANYWHERE __WARPLAB_ONE __WARPLAB_NAME(__high2, )(__WARPLAB_TWO __a) { return __a.y; }
__WARPLAB_ANYWHERE float __low2float(__WARPLAB_TWO __a) { return __WARPLAB_WIDEN(__a.x); }
__WARPLAB_ANYWHERE float __high2float(__WARPLAB_TWO __a) { return __WARPLAB_WIDEN(__a.y); }
__WARPLAB_ANYWHERE float2 __WARPLAB_NAME(__, 22float2)(__WARPLAB_TWO __a) {
  return {__WARPLAB_WIDEN(__a.x), __WARPLAB_WIDEN(__a.y)};
}
