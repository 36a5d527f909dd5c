// What both 16-bit formats share. The device has instructions for them, and the host does the same
// in software, with any C++ compiler.
#pragma once

#if defined(__clang__) && defined(__CUDA__)
#include "../../cuda_runtime.h"
#define __WARPLAB_ANYWHERE __host__ __device__ __WARPLAB_INLINE
#else
#define __WARPLAB_ANYWHERE inline
#endif

// A statement that sets `result`: by PTX on the device, and from an expression on the host.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define __WARPLAB_SET(result, constraint, on_host, text, ...)                                      \
  asm(text : "=" constraint(result) : __VA_ARGS__)
#else
#define __WARPLAB_SET(result, constraint, on_host, text, ...) result = on_host
#endif

template <class _To, class _From> __WARPLAB_ANYWHERE _To __warplab_bits_as(const _From &__from) {
  _To __to;
  __builtin_memcpy((void *)&__to, &__from, sizeof __to);
  return __to;
}

// By their names in PTX: to nearest even, toward zero, down and up.
enum __warplab_rounding { __warplab_rn, __warplab_rz, __warplab_rm, __warplab_rp };

// Rounds digits * 2^exponent to a whole number, which must fit.
inline unsigned long long __warplab_round(bool __negative, unsigned long long __digits,
                                          int __exponent, __warplab_rounding __mode) {
  if (__exponent >= 0) return __digits << __exponent;
  const unsigned long long __tie = 1ULL << 63;
  unsigned long long __whole = __exponent > -64 ? __digits >> -__exponent : 0;
  unsigned long long __rest = __exponent >= -64 ? __digits << (64 + __exponent) : __digits != 0;
  if (__mode == __warplab_rn) return __whole + (__rest > __tie - (__whole & 1));
  return __whole + (__rest && __mode == (__negative ? __warplab_rm : __warplab_rp));
}

template <int __fraction_bits> struct __warplab_format {
  static const int __bias = (1 << (14 - __fraction_bits)) - 1, __unit = 1 << __fraction_bits;
  static const unsigned short __sign = 0x8000, __nan = 0x7fff, __infinity = 0x8000 - __unit;

  static unsigned short __encode(bool __negative, unsigned long long __digits, int __exponent,
                                 __warplab_rounding __mode) {
    if (!__digits) return __negative ? __sign : 0;
    int __top = __exponent + 63 - __builtin_clzll(__digits);
    if (__top < 1 - __bias) __top = 1 - __bias;
    unsigned long long __bits =
        (unsigned long long)(__top + __bias - 1) * __unit +
        __warplab_round(__negative, __digits, __exponent - __top + __fraction_bits, __mode);
    bool __may_grow =
        __mode == __warplab_rn || __mode == (__negative ? __warplab_rm : __warplab_rp);
    if (__bits >= __infinity) __bits = __infinity - !__may_grow;
    return (unsigned short)(__bits | (__negative ? __sign : 0));
  }

  static unsigned short __from_real(double __value, __warplab_rounding __mode) {
    const unsigned long long __bits = __warplab_bits_as<unsigned long long>(__value);
    const unsigned long long __one = 1ULL << 52, __fraction = __bits & (__one - 1);
    int __biased = (int)(__bits >> 52 & 0x7ff);
    if (__biased == 0x7ff) return __fraction ? __nan : __infinity | (__bits >> 48 & __sign);
    return __encode(__bits >> 63, __biased ? __fraction | __one : __fraction, __biased - 1075,
                    __mode);
  }

  template <class _Tp>
  static unsigned short __from_integer(_Tp __value, __warplab_rounding __mode) {
    unsigned long long __digits = (unsigned long long)__value;
    return __encode(__value < 0, __value < 0 ? 0 - __digits : __digits, 0, __mode);
  }

  static float __to_float(unsigned short __bits) {
    if (__fraction_bits == 7) return __warplab_bits_as<float>((unsigned int)__bits << 16);
    unsigned int __size = __bits & __nan;
    if (__size > __infinity) return __warplab_bits_as<float>(0x7fffffff);
    float __value = __size == __infinity ? __builtin_inff()
                    : __size < __unit    ? (float)__size / (1 << 24)
                                         : __warplab_bits_as<float>((__size << 13) + (112 << 23));
    return __bits & __sign ? -__value : __value;
  }

  // It saturates, and takes a NaN as a card does.
  template <class _Tp> static _Tp __to_integer(unsigned short __bits, __warplab_rounding __mode) {
    const bool __has_sign = _Tp(-1) < 0;
    const unsigned long long __highest = ~0ULL >> (64 - 8 * sizeof(_Tp) + __has_sign);
    float __value = __to_float(__bits);
    if (__value != __value) return sizeof(_Tp) == 8 ? _Tp(1ULL << 63) : 0;
    __value = __mode == __warplab_rn   ? __builtin_rintf(__value)
              : __mode == __warplab_rm ? __builtin_floorf(__value)
              : __mode == __warplab_rp ? __builtin_ceilf(__value)
                                       : __value;
    _Tp __lowest = __has_sign ? _Tp(~__highest) : 0;
    if (__value >= (float)__highest) return _Tp(__highest);
    return __value <= (float)__lowest ? __lowest : _Tp(__value);
  }

  // -0 counts as less than +0. One NaN loses to a number, unless it is to spread.
  static unsigned short __extreme(unsigned short __a, unsigned short __b, bool __larger,
                                  bool __nan_spreads) {
    bool __a_is_nan = (__a & __nan) > __infinity, __b_is_nan = (__b & __nan) > __infinity;
    if (__a_is_nan || __b_is_nan)
      return __nan_spreads || (__a_is_nan && __b_is_nan) ? __nan : __a_is_nan ? __b : __a;
    bool __a_is_larger = (__a | __b) & __sign ? __a < __b : __a > __b;
    return __a_is_larger == __larger ? __a : __b;
  }
};

#define __WARPLAB_FORMAT __warplab_format<__WARPLAB_FRACTION_BITS>
#define __WARPLAB_PTX_2 __WARPLAB_PTX "x2"
#define __WARPLAB_FROM_BITS(bits) __WARPLAB_NAME(__ushort_as_, )(bits)
#define __WARPLAB_WORD(two) __warplab_bits_as<unsigned int>(two)
#define __WARPLAB_FROM_WORD(word) __warplab_bits_as<__WARPLAB_TWO>(word)
#define __WARPLAB_WIDEN(one) __WARPLAB_NAME(__, 2float)(one)
#define __WARPLAB_NARROW(real) __WARPLAB_NAME(__float2, _rn)(real)
