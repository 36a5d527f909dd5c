// What the rows of ops.def call. Each follows the PTX manual's definition of its instruction.
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <tgmath.h>

#include "gpu/ir/math/circular.h"
#include "gpu/ir/math/exponential.h"
#include "gpu/ir/narrow.h"

static inline int64_t signed24(int32_t a) { return (int32_t)((uint32_t)a << 8) >> 8; }

static inline int64_t clamp_s64(int64_t a, int64_t low, int64_t high) {
  return a < low ? low : a > high ? high : a;
}

// The quotient of INT32_MIN and -1 wraps, as it does when the divisor is 1.
static inline int32_t quotient_s32(int32_t a, int32_t b) {
  int32_t is_harmless = -(int32_t)((b != 0) & ((b != -1) | (a != INT32_MIN)));
  return (int32_t)((double)a / (double)((b & is_harmless) | (1 & ~is_harmless)));
}

// Adding 2^52 to a whole double leaves its value in the low bits.
static inline uint32_t whole_part(double a) {
  double whole = floor(a) + 0x1p52;
  uint64_t bits;
  memcpy(&bits, &whole, sizeof bits);
  return (uint32_t)bits;
}

static inline uint32_t quotient_u32(uint32_t a, uint32_t b) {
  return whole_part((double)a / (double)(b | !b));
}

static inline uint32_t magnitude(int32_t a) { return a < 0 ? -(uint32_t)a : (uint32_t)a; }

static inline uint64_t magnitude64(int64_t a) { return a < 0 ? -(uint64_t)a : (uint64_t)a; }

// No vector instruction multiplies more than 32 bits in full.
static inline uint64_t high_product(uint64_t a, uint64_t b) {
  uint64_t a_low = (uint32_t)a, a_high = a >> 32, b_low = (uint32_t)b, b_high = b >> 32;
  uint64_t middle = a_high * b_low + (a_low * b_low >> 32);
  return a_high * b_high + (middle >> 32) + ((a_low * b_high + (uint32_t)middle) >> 32);
}

// Only AVX-512 converts vectors of these to doubles. There the inverse is a little too small, so
// that the first estimate falls short by less than 2^16, and the second by 1 at most.
static inline uint64_t quotient_u64(uint64_t a, uint64_t b) {
  b |= !b;
#ifdef __AVX512DQ__
  double inverse = (1 - 0x1p-50) / (double)b;
  uint64_t quotient = (uint64_t)((double)a * inverse);
  quotient += (uint64_t)((double)(a - quotient * b) * inverse);
  return quotient + (a - quotient * b >= b);
#else
  return a / b;
#endif
}

static inline uint64_t quotient_s64(int64_t a, int64_t b) {
  uint64_t size = quotient_u64(magnitude64(a), magnitude64(b));
  return (a ^ b) < 0 ? -size : size;
}

// A little too large, so that no product with a 32-bit integer falls short of the true quotient.
// The excess is less than 1 / b, so none reaches the next whole number either.
static inline double inverse_of(uint32_t b) { return (1 + 0x1p-40) / (double)(b | !b); }

static inline uint32_t element_of(uint32_t word, unsigned index, unsigned bits, bool is_signed) {
  uint32_t top = word << (32 - bits * (index + 1));
  return is_signed ? (uint32_t)((int32_t)top >> (32 - bits)) : top >> (32 - bits);
}

static inline uint32_t dot_product(uint32_t a, uint32_t b, unsigned count, uint32_t signs) {
  uint32_t sum = 0;
  for (unsigned i = 0; i < count; i++)
    sum += element_of(a, i, 32 / count, signs & 1) * element_of(b, i, 8, signs & 2);
  return sum;
}

// All ones if no bit is set.
static inline uint32_t highest_bit(uint64_t a) {
  return a ? 63 - (uint32_t)__builtin_clzll(a) : UINT32_MAX;
}

static inline uint64_t reverse_bits(uint64_t a) {
  a = (a >> 1 & 0x5555555555555555) | (a & 0x5555555555555555) << 1;
  a = (a >> 2 & 0x3333333333333333) | (a & 0x3333333333333333) << 2;
  a = (a >> 4 & 0x0f0f0f0f0f0f0f0f) | (a & 0x0f0f0f0f0f0f0f0f) << 4;
  return __builtin_bswap64(a);
}

// Only the low byte of a field's position and of its length counts.
#define FIELDS(N)                                                                                  \
  static inline uint##N##_t low_ones##N(uint32_t length) {                                         \
    return ~((length & 0xff) < N ? UINT##N##_MAX << (length & (N - 1)) : 0);                       \
  }                                                                                                \
  static inline uint##N##_t field_u##N(uint##N##_t a, uint32_t position, uint32_t length) {        \
    return ((position & 0xff) < N ? a >> (position & (N - 1)) : 0) & low_ones##N(length);          \
  }                                                                                                \
  static inline uint##N##_t field_s##N(int##N##_t a, uint32_t position, uint32_t length) {         \
    uint##N##_t ones = low_ones##N(length), sign = ones ^ ones >> 1;                               \
    uint32_t shift = (position & 0xff) < N ? position & 0xff : N - 1;                              \
    return (((uint##N##_t)(a >> shift) & ones) ^ sign) - sign;                                     \
  }                                                                                                \
  static inline uint##N##_t with_field##N(uint##N##_t field, uint##N##_t into, uint32_t position,  \
                                          uint32_t length) {                                       \
    uint##N##_t place = (position & 0xff) < N ? low_ones##N(length) << (position & (N - 1)) : 0;   \
    return (into & ~place) | (field << (position & (N - 1)) & place);                              \
  }
FIELDS(32)
FIELDS(64)
#undef FIELDS

static inline uint32_t permute_bytes(uint32_t a, uint32_t b, uint32_t selectors) {
  uint32_t result = 0;
  for (unsigned i = 0; i < 4; i++, selectors >>= 4) {
    uint32_t byte = (selectors & 4 ? b : a) >> (selectors & 3) * 8 & 0xff;
    result |= (selectors & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
  }
  return result;
}

static inline uint32_t truth_table(uint32_t a, uint32_t b, uint32_t c, uint32_t table) {
  uint32_t result = 0;
  for (unsigned row = 0; row < 8; row++)
    result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c) & -(table >> row & 1);
  return result;
}

static inline uint32_t nth_set_bit(uint32_t mask, uint32_t base, int32_t offset) {
  if (offset == 0) return base < 32 && mask >> base & 1 ? base : UINT32_MAX;
  uint32_t step = offset > 0 ? 1 : UINT32_MAX, left = (uint32_t)offset * step;
  for (uint32_t position = base; position < 32; position += step)
    if (mask >> position & 1 && --left == 0) return position;
  return UINT32_MAX;
}

static inline uint32_t bits_of_float(float a) {
  uint32_t bits;
  memcpy(&bits, &a, sizeof bits);
  return bits;
}

static inline double quieted(double a) { return isnan(a) ? a + a : a; }

// With .ftz a card rounds to a full 24 bits before it looks for a subnormal. So it flushes a few
// results that a host, which has fewer bits there, rounds up to the smallest normal number.
static inline float flush_if_tiny(float rounded, double precise) {
  return fabs((float)(2 * precise)) < 0x1p-125F ? copysign(0.0F, rounded) : rounded;
}

// An H100 turns an angle into turns by a product that it rounds toward zero, and keeps 25 binary
// places of those. Nearly all the error of its fast sine comes from that.
static inline float coarse_half_turns(float a) {
  const float per_radian = 0.15915494F;
  float size = fabs(a), turns = size * per_radian;
  turns = fma(size, per_radian, -turns) < 0 ? turns * 0x1.fffffep-1F : turns;
  return copysign(turns < 0x1p23F ? trunc(turns * 0x1p25F) * 0x1p-24F : turns * 0, a);
}

static inline uint64_t bits_of_double(double a) {
  uint64_t bits;
  memcpy(&bits, &a, sizeof bits);
  return bits;
}

static inline int64_t saturate_to_s64(double a) {
  return a >= 0x1p63 ? INT64_MAX : a > -0x1p63 ? (int64_t)a : INT64_MIN;
}

static inline uint64_t saturate_to_u64(double a) {
  return isnan(a) ? UINT64_C(1) << 63 : a >= 0x1p64 ? UINT64_MAX : a > 0 ? (uint64_t)a : 0;
}
