// The 16-bit floating-point formats, half and bfloat16, to and from float. Written without
// branches, so that loops over lanes vectorize.
#pragma once
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

// In the order of PTX's .rn, .rz, .rm and .rp.
typedef enum { NARROW_NEAREST, NARROW_TO_ZERO, NARROW_DOWN, NARROW_UP } NarrowRounding;
enum { NARROW_NAN = 0x7fff, NARROW_SIGN = 0x8000, HALF_INFINITY = 0x7c00 };

typedef union {
  float value;
  uint32_t bits;
} Single;

// Processors have instructions for these two, but only clang vectorizes them.
#if defined(__clang__) && (defined(__F16C__) || defined(__aarch64__))
typedef union {
  __fp16 value;
  uint16_t bits;
} HalfView;

static inline float float_of_half(uint32_t half) {
  return (HalfView){.bits = (uint16_t)half}.value;
}

static inline uint32_t half_nearest_to(float value) {
  return isnan(value) ? NARROW_NAN : (HalfView){(__fp16)value}.bits;
}
#else
static inline float float_of_half(uint32_t half) {
  uint32_t size = half & NARROW_NAN;
  Single normal = {.bits = (size << 13) + (size >= HALF_INFINITY ? 224U << 23 : 112U << 23)};
  Single subnormal = {(float)(int32_t)size * 0x1p-24F};
  uint32_t bits = size < 0x400 ? subnormal.bits : normal.bits;
  return (Single){.bits = bits | (half & NARROW_SIGN) << 16}.value;
}

// Adding a number that is 2^13 times as large rounds away what a half has no room for.
static inline uint32_t half_nearest_to(float value) {
  uint32_t bits = (Single){value}.bits, size = bits & INT32_MAX;
  Single limited = {.bits = size < 143U << 23 ? size : 143U << 23};
  uint32_t exponent = limited.bits >> 23 > 113 ? limited.bits >> 23 : 113;
  Single sum = {limited.value + (Single){.bits = (exponent + 13) << 23}.value};
  uint32_t half = ((exponent - 113) << 10) + (sum.bits & 0xfff);
  return size > 0x7f800000 ? NARROW_NAN : half | (bits >> 16 & NARROW_SIGN);
}
#endif

static inline float float_of_bfloat(uint32_t bfloat) {
  return (Single){.bits = bfloat << 16}.value;
}

// Whether the mode takes every inexact value of this sign away from zero.
static inline uint32_t narrow_grows(uint32_t bits, uint32_t mode) {
  return mode == NARROW_UP - (bits >> 31);
}

static inline uint32_t drop_bits(uint32_t digits, uint32_t count, uint32_t mode, uint32_t grows) {
  uint32_t dropped = (1U << count) - 1;
  uint32_t to_nearest = dropped / 2 + (digits >> count & 1);
  return (digits + (mode == NARROW_NEAREST ? to_nearest : dropped & -grows)) >> count;
}

static inline uint32_t half_of_float(float value, uint32_t mode) {
  uint32_t bits = (Single){value}.bits, size = bits & INT32_MAX, exponent = size >> 23;
  uint32_t grows = narrow_grows(bits, mode);
  uint32_t subnormal = (size & 0x7fffff) | (exponent ? 0x800000 : 0);
  uint32_t count = exponent > 112 ? 13 : exponent > 100 ? 126 - exponent : 26;
  uint32_t half = drop_bits(exponent > 112 ? size - (112U << 23) : subnormal, count, mode, grows);
  uint32_t highest = HALF_INFINITY - 1 + ((mode == NARROW_NEAREST) | grows | (exponent == 255));
  half = (half < highest ? half : highest) | (bits >> 16 & NARROW_SIGN);
  return size > 0x7f800000 ? NARROW_NAN : half;
}

static inline uint32_t bfloat_of_float(float value, uint32_t mode) {
  uint32_t bits = (Single){value}.bits;
  uint32_t bfloat = drop_bits(bits, 16, mode, narrow_grows(bits, mode));
  return (bits & INT32_MAX) > 0x7f800000 ? NARROW_NAN : bfloat;
}

// Rounds value + error, where the error is below a double's last place, to the neighbouring float
// whose last bit is odd. Rounding that to a narrower format is as good as rounding only once.
static inline float odd_float(double value, double error) {
  Single nearest = {(float)value};
  double rest = value - nearest.value + error;
  uint32_t is_inexact = (rest < 0) | (rest > 0), overshot = (rest < 0) != (value < 0);
  return (Single){.bits = (nearest.bits - (is_inexact & overshot)) | is_inexact}.value;
}

static inline float odd_sum(double a, double b) {
  double sum = a + b, part_of_b = sum - a;
  return odd_float(sum, (a - (sum - part_of_b)) + (b - part_of_b));
}

// The same, where a float holds both terms, as it does the product of two halves.
static inline float odd_sum_of_floats(float a, float b) {
  float sum = a + b, part_of_b = sum - a, rest = (a - (sum - part_of_b)) + (b - part_of_b);
  uint32_t bits = (Single){sum}.bits, overshot = (bits ^ (Single){rest}.bits) >> 31;
  return (Single){.bits = fabsf(rest) > 0 ? (bits - overshot) | 1 : bits}.value;
}
