// What the functions of this folder are made of. They are written once, for a type Real: float, or
// double if the including file defines REAL_IS_DOUBLE.
//
// Each takes one lane and has no branch, call or table, so that a loop over lanes vectorizes. Each
// uses only operations that IEEE 754 defines to the bit, so that every processor and compiler gives
// the same result, as long as it fuses nothing by itself (-ffp-contract=off). The exception is
// which NaN comes out, and that is for the caller to settle.
#pragma once
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef REAL_IS_DOUBLE
typedef double Real;
typedef uint64_t RealBits;
enum { FRACTION_BITS = 52, EXPONENT_BIAS = 1023 };
#define REAL_BUILTIN(name) __builtin_##name
#else
typedef float Real;
typedef uint32_t RealBits;
enum { FRACTION_BITS = 23, EXPONENT_BIAS = 127 };
#define REAL_BUILTIN(name) __builtin_##name##f
#endif

#include "gpu/ir/math/coefficients.h"

#define LANE static inline __attribute__((always_inline))

typedef union {
  Real value;
  RealBits bits;
} RealView;

enum { SIGN_PLACE = 8 * sizeof(Real) - 1 };

LANE RealBits real_bits(Real x) { return (RealView){.value = x}.bits; }
LANE Real real_from_bits(RealBits bits) { return (RealView){.bits = bits}.value; }
LANE Real real_fma(Real a, Real b, Real c) { return REAL_BUILTIN(fma)(a, b, c); }
LANE Real real_abs(Real x) { return REAL_BUILTIN(fabs)(x); }
LANE Real real_sqrt(Real x) { return REAL_BUILTIN(sqrt)(x); }
LANE Real real_rint(Real x) { return REAL_BUILTIN(rint)(x); }
LANE Real with_sign_of(Real x, Real sign) { return REAL_BUILTIN(copysign)(x, sign); }
LANE Real two_to(int n) { return real_from_bits((RealBits)(n + EXPONENT_BIAS) << FRACTION_BITS); }

// These pass on a NaN in x.
LANE Real at_most(Real x, Real limit) { return limit < x ? limit : x; }
LANE Real at_least(Real x, Real limit) { return limit > x ? limit : x; }
LANE Real within(Real x, Real limit) { return at_least(at_most(x, limit), -limit); }

// Negates x if the top bit is set.
LANE Real flip_sign(Real x, RealBits top) {
  return real_from_bits(real_bits(x) ^ (top & (RealBits)1 << SIGN_PLACE));
}

// Adding this rounds to a whole number, and leaves that in the low bits of the sum.
#define ROUNDER (3 * two_to(FRACTION_BITS - 1))

// The odd and the even terms are summed side by side, which halves the wait.
LANE Real polynomial_at(Real x, const Real *terms, int count) {
  Real square = x * x, sums[2] = {terms[count - 1 - (count - 1) % 2], terms[count - 1 - count % 2]};
#pragma GCC unroll 48
  for (int i = count - 3; i > 0; i--) sums[i % 2] = real_fma(sums[i % 2], square, terms[i]);
  return real_fma(real_fma(sums[0], x, sums[1]), x, terms[0]);
}
#define POLYNOMIAL(terms, x) polynomial_at(x, terms, sizeof(terms) / sizeof(Real))

// A number with more digits than a Real has: the sum of two, which is not yet rounded.
typedef struct {
  Real high, low;
} Sum;

LANE Real sum_rounded(Sum x) { return x.high + x.low; }

// Exact if a is a multiple of the last place of b, as it is if it is the larger.
LANE Sum ordered_sum(Real a, Real b) {
  Real sum = a + b;
  return (Sum){sum, (a - sum) + b};
}

LANE Sum exact_sum(Real a, Real b) {
  Real sum = a + b, part_of_b = sum - a;
  return (Sum){sum, (a - (sum - part_of_b)) + (b - part_of_b)};
}

LANE Sum exact_product(Real a, Real b) {
  Real product = a * b;
  return (Sum){product, real_fma(a, b, -product)};
}

LANE Sum sum_times(Sum x, Real factor) {
  Sum product = exact_product(x.high, factor);
  return (Sum){product.high, real_fma(x.low, factor, product.low)};
}

// x + count * constant, where that product is zero or the larger term.
LANE Sum plus_multiple(Sum x, Real count, const Real constant[2]) {
  Real high = real_fma(count, constant[0], x.high);
  Real lost = real_fma(count, constant[0], -high) + x.high;
  return (Sum){high, real_fma(count, constant[1], lost) + x.low};
}
