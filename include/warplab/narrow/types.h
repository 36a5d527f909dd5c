// One 16-bit number, and a pair. conversions.h defines the members that convert.
//
// Under nvcc every conversion is implicit, which makes `sum += h` and `h > 0` ambiguous. In HIP
// only the one to float is, and they compile.
#undef __WARPLAB_EXPLICIT_IN_HIP
#ifdef __HIPCC__
#define __WARPLAB_EXPLICIT_IN_HIP explicit
#else
#define __WARPLAB_EXPLICIT_IN_HIP
#endif

#define __WARPLAB_NUMBERS(X)                                                                       \
  X(float, __float2, float)                                                                        \
  X(short, __short2, short)                                                                        \
  X(unsigned short, __ushort2, unsigned short)                                                     \
  X(int, __int2, int)                                                                              \
  X(unsigned int, __uint2, unsigned int)                                                           \
  X(long, __ll2, long long)                                                                        \
  X(unsigned long, __ull2, unsigned long long)                                                     \
  X(long long, __ll2, long long)                                                                   \
  X(unsigned long long, __ull2, unsigned long long)

#define __WARPLAB_INTEGERS(X)                                                                      \
  X(char, 2char_rz)                                                                                \
  X(signed char, 2char_rz)                                                                         \
  X(unsigned char, 2uchar_rz)                                                                      \
  X(short, 2short_rz)                                                                              \
  X(unsigned short, 2ushort_rz)                                                                    \
  X(int, 2int_rz)                                                                                  \
  X(unsigned int, 2uint_rz)                                                                        \
  X(long, 2ll_rz)                                                                                  \
  X(unsigned long, 2ull_rz)                                                                        \
  X(long long, 2ll_rz)                                                                             \
  X(unsigned long long, 2ull_rz)

struct __WARPLAB_OTHER;

struct __align__(2) __WARPLAB_ONE {
  unsigned short __x;

  __WARPLAB_ONE() = default;
  __WARPLAB_ANYWHERE constexpr __WARPLAB_ONE(const __WARPLAB_ONE_RAW &__raw) : __x(__raw.x) {}
  __WARPLAB_ANYWHERE operator __WARPLAB_ONE_RAW() const { return {__x}; }
  __WARPLAB_ANYWHERE operator __WARPLAB_ONE_RAW() const volatile { return {__x}; }

  // As templates, these leave the type trivial, and lose to its plain copy.
  template <int = 0>
  __WARPLAB_ANYWHERE __WARPLAB_ONE(const volatile __WARPLAB_ONE &__other) : __x(__other.__x) {}
  template <int = 0> __WARPLAB_ANYWHERE void operator=(const __WARPLAB_ONE &__other) volatile {
    __x = __other.__x;
  }
  template <int = 0>
  __WARPLAB_ANYWHERE void operator=(const volatile __WARPLAB_ONE &__other) volatile {
    __x = __other.__x;
  }
  template <int = 0>
  __WARPLAB_ANYWHERE __WARPLAB_ONE &operator=(const volatile __WARPLAB_ONE &__other) {
    __x = __other.__x;
    return *this;
  }

#ifndef __WARPLAB_NO_CONVERSIONS
#define __WARPLAB_DECLARE(T, ...) __WARPLAB_ANYWHERE __WARPLAB_ONE(T __value);
  __WARPLAB_NUMBERS(__WARPLAB_DECLARE)
  __WARPLAB_DECLARE(double)
  template <class _Other = __WARPLAB_OTHER> // which need not be defined yet
  __WARPLAB_ANYWHERE explicit __WARPLAB_ONE(const __WARPLAB_OTHER &__other)
      : __WARPLAB_ONE((float)(const _Other &)__other) {}
#undef __WARPLAB_DECLARE
#define __WARPLAB_DECLARE(T, ...) __WARPLAB_ANYWHERE __WARPLAB_EXPLICIT_IN_HIP operator T() const;
  __WARPLAB_INTEGERS(__WARPLAB_DECLARE)
#undef __WARPLAB_DECLARE
  __WARPLAB_ANYWHERE operator float() const;
  __WARPLAB_ANYWHERE constexpr __WARPLAB_EXPLICIT_IN_HIP operator bool() const {
    return (__x & 0x7fff) != 0;
  }
#endif
};

struct __align__(4) __WARPLAB_TWO {
  __WARPLAB_ONE x, y;

  __WARPLAB_TWO() = default;
  __WARPLAB_ANYWHERE constexpr __WARPLAB_TWO(const __WARPLAB_ONE &__x, const __WARPLAB_ONE &__y)
      : x(__x), y(__y) {}
  __WARPLAB_ANYWHERE constexpr __WARPLAB_TWO(const __WARPLAB_TWO_RAW &__raw)
      : x(__WARPLAB_ONE_RAW{__raw.x}), y(__WARPLAB_ONE_RAW{__raw.y}) {}
  __WARPLAB_ANYWHERE operator __WARPLAB_TWO_RAW() const { return {x.__x, y.__x}; }
};
