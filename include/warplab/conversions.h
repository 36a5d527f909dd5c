// Conversions between number types in a named rounding mode, and reinterpretations of bits.
#pragma once

#include "device_defines.h"

#define __WARPLAB_CONVERT(name, mode, To, to, From, from)                                          \
  __WARPLAB_DEVICE To name(From __a) {                                                             \
    To __d;                                                                                        \
    asm("cvt." mode "." #to "." #from " %0, %1;"                                                   \
        : "=" __WARPLAB_REGISTER_##to(__d)                                                         \
        : __WARPLAB_REGISTER_##from(__a));                                                         \
    return __d;                                                                                    \
  }

// `whole` is "i" where the result is rounded to a whole number.
#define __WARPLAB_CONVERSIONS(name, whole, ...)                                                    \
  __WARPLAB_CONVERT(name##_rn, "rn" whole, __VA_ARGS__)                                            \
  __WARPLAB_CONVERT(name##_rz, "rz" whole, __VA_ARGS__)                                            \
  __WARPLAB_CONVERT(name##_ru, "rp" whole, __VA_ARGS__)                                            \
  __WARPLAB_CONVERT(name##_rd, "rm" whole, __VA_ARGS__)

__WARPLAB_CONVERSIONS(__float2int, "i", int, s32, float, f32)
__WARPLAB_CONVERSIONS(__float2uint, "i", unsigned int, u32, float, f32)
__WARPLAB_CONVERSIONS(__float2ll, "i", long long, s64, float, f32)
__WARPLAB_CONVERSIONS(__float2ull, "i", unsigned long long, u64, float, f32)
__WARPLAB_CONVERSIONS(__double2int, "i", int, s32, double, f64)
__WARPLAB_CONVERSIONS(__double2uint, "i", unsigned int, u32, double, f64)
__WARPLAB_CONVERSIONS(__double2ll, "i", long long, s64, double, f64)
__WARPLAB_CONVERSIONS(__double2ull, "i", unsigned long long, u64, double, f64)
__WARPLAB_CONVERSIONS(__int2float, "", float, f32, int, s32)
__WARPLAB_CONVERSIONS(__uint2float, "", float, f32, unsigned int, u32)
__WARPLAB_CONVERSIONS(__ll2float, "", float, f32, long long, s64)
__WARPLAB_CONVERSIONS(__ull2float, "", float, f32, unsigned long long, u64)
__WARPLAB_CONVERSIONS(__ll2double, "", double, f64, long long, s64)
__WARPLAB_CONVERSIONS(__ull2double, "", double, f64, unsigned long long, u64)
__WARPLAB_CONVERSIONS(__double2float, "", float, f32, double, f64)

#undef __WARPLAB_CONVERSIONS
#undef __WARPLAB_CONVERT

__WARPLAB_DEVICE double __int2double_rn(int __a) { return __a; }
__WARPLAB_DEVICE double __uint2double_rn(unsigned int __a) { return __a; }

#define __WARPLAB_REINTERPRET(name, To, From)                                                      \
  __WARPLAB_DEVICE To name(From __a) { return __builtin_bit_cast(To, __a); }

__WARPLAB_REINTERPRET(__float_as_int, int, float)
__WARPLAB_REINTERPRET(__float_as_uint, unsigned int, float)
__WARPLAB_REINTERPRET(__int_as_float, float, int)
__WARPLAB_REINTERPRET(__uint_as_float, float, unsigned int)
__WARPLAB_REINTERPRET(__double_as_longlong, long long, double)
__WARPLAB_REINTERPRET(__longlong_as_double, double, long long)
#undef __WARPLAB_REINTERPRET

__WARPLAB_DEVICE int __double2hiint(double __a) { return (int)(__double_as_longlong(__a) >> 32); }
__WARPLAB_DEVICE int __double2loint(double __a) { return (int)__double_as_longlong(__a); }
__WARPLAB_DEVICE double __hiloint2double(int __high, int __low) {
  return __longlong_as_double((unsigned long long)__high << 32 | (unsigned int)__low);
}
