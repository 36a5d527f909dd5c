// Exponentials, logarithms, powers and hyperbolic functions of one lane. See real.h.
#pragma once
#include "gpu/ir/math/real.h"

// ---- Exponentials ----

// exp(x) = 2^n exp(rest), where n is whole and |rest| <= ln(2) / 2.
typedef struct {
  RealBits exponent; // its low bits are n + 2 * EXPONENT_BIAS
  Real n;
  Sum rest;
} Reduced;

#define EXP_ROUNDER (ROUNDER + 2 * EXPONENT_BIAS)
// Every exp has overflowed or underflowed by here, and n is still the sum of two exponents.
#define EXP_LIMIT ((Real)EXPONENT_BIAS)

LANE Reduced reduce_exp(Real x) {
  Real rounded = real_fma(x, LOG2_E[0], EXP_ROUNDER), n = rounded - EXP_ROUNDER;
  return (Reduced){real_bits(rounded), n, {real_fma(n, -LN_2[0], x), n * -LN_2[1]}};
}

// x * 2^n, in two steps, since 2^n may be out of range where the product is not.
LANE Real scale_by(Real x, RealBits exponent) {
  RealBits half = exponent >> 1;
  return x * real_from_bits(half << FRACTION_BITS) *
         real_from_bits((exponent - half) << FRACTION_BITS);
}

// 2^n, if it is in range.
LANE Real scale_of(RealBits exponent) {
  return real_from_bits((exponent - EXPONENT_BIAS) << FRACTION_BITS);
}

LANE Real exp_near_zero(Real x) { return real_fma(real_fma(POLYNOMIAL(EXP_TAIL, x), x, 1), x, 1); }

LANE Sum precise_exp_near_zero(Sum x) {
  Real whole = sum_rounded(x);
  Sum head = ordered_sum(1, x.high);
  Real tail = real_fma(whole * whole, POLYNOMIAL(EXP_TAIL, whole), x.low + head.low);
  return (Sum){head.high, tail};
}

// For a result that is a normal number.
LANE Real moderate_exp(Real x) {
  Reduced r = reduce_exp(x);
  return exp_near_zero(real_fma(r.n, -LN_2[1], r.rest.high)) * scale_of(r.exponent);
}

// For |x.high| <= EXP_LIMIT.
LANE Real exp_of_sum(Sum x) {
  Reduced r = reduce_exp(x.high);
  return scale_by(exp_near_zero(r.rest.high + real_fma(r.n, -LN_2[1], x.low)), r.exponent);
}

LANE Real real_exp(Real x) {
  Reduced r = reduce_exp(within(x, EXP_LIMIT));
  return scale_by(exp_near_zero(real_fma(r.n, -LN_2[1], r.rest.high)), r.exponent);
}

LANE Real real_exp2(Real x) {
  x = within(x, EXP_LIMIT * 3 / 2);
  Real rounded = x + EXP_ROUNDER, rest = x - (rounded - EXP_ROUNDER);
  return scale_by(exp_near_zero(rest * LN_2[0]), real_bits(rounded));
}

LANE Real real_exp10(Real x) {
  return exp_of_sum(sum_times((Sum){LN_10[0], LN_10[1]}, within(x, EXP_LIMIT * 2 / 5)));
}

// 2^-n, or for a large n a number that is as good as zero beside 1.
LANE Real inverse_scale(Real n) { return scale_of(real_bits(EXP_ROUNDER - at_most(n, 100))); }

// 2^n (exp(rest) - 2^-n)
LANE Real real_expm1(Real x) {
  Reduced r = reduce_exp(at_least(at_most(x, EXP_LIMIT), -64));
  Sum power = precise_exp_near_zero(r.rest), less = exact_sum(power.high, -inverse_scale(r.n));
  return with_sign_of(scale_by(less.high + (less.low + power.low), r.exponent), x);
}

// ---- Hyperbolic functions ----

// (exp(|x|) + sign * exp(-|x|)) / 2
LANE Real mean_of_exps(Real x, Real sign) {
  Reduced r = reduce_exp(at_most(real_abs(x), EXP_LIMIT));
  Sum up = precise_exp_near_zero(r.rest);
  Sum down = precise_exp_near_zero((Sum){-r.rest.high, -r.rest.low});
  Real weight = sign * inverse_scale(2 * r.n);
  Sum both = ordered_sum(up.high, weight * down.high);
  return scale_by(both.high + (real_fma(weight, down.low, up.low) + both.low), r.exponent - 1);
}

LANE Real real_cosh(Real x) { return mean_of_exps(x, 1); }
LANE Real real_sinh(Real x) { return with_sign_of(mean_of_exps(x, -1), x); }

LANE Real real_tanh(Real x) {
  Real size = at_most(real_abs(x), 20), square = size * size;
  Real near = real_fma(POLYNOMIAL(TANH_TAIL, square) * square, size, size);
  Real far = 1 - 2 / (moderate_exp(2 * size) + 1);
  return with_sign_of(size < (Real)0.75 ? near : far, x);
}

// ---- Logarithms ----

// x = 2^n (1 + fraction), where the second factor is between sqrt(1/2) and sqrt(2).
typedef struct {
  Real n, fraction;
} Split;

// For a positive, finite x.
LANE Split split_log(Real x) {
  const RealBits lowest = real_bits((Real)M_SQRT1_2), fraction = ((RealBits)1 << FRACTION_BITS) - 1;
  const Real whole = two_to(FRACTION_BITS);
  bool is_subnormal = x < two_to(1 - EXPONENT_BIAS);
  RealBits bits = real_bits(is_subnormal ? x * whole : x) + (real_bits(1) - lowest);
  Real bias = is_subnormal ? whole + (EXPONENT_BIAS + FRACTION_BITS) : whole + EXPONENT_BIAS;
  return (Split){real_from_bits(bits >> FRACTION_BITS | real_bits(whole)) - bias,
                 real_from_bits((bits & fraction) + lowest) - 1};
}

LANE Sum log_of_split(Split x) {
  Real f = x.fraction;
  return plus_multiple((Sum){f, f * f * POLYNOMIAL(LOG_TAIL, f)}, x.n, LN_2);
}

// `usual`, unless the logarithm of x is infinite or NaN.
LANE Real finish_log(Real x, Real usual) {
  Real of_positive = x < INFINITY ? usual : x, of_other = x == 0 ? -INFINITY : NAN;
  return x > 0 ? of_positive : of_other;
}

LANE Real log_times(Real x, const Real factor[2]) {
  Sum log = log_of_split(split_log(x));
  Real rest = real_fma(log.low, factor[0], log.high * factor[1]);
  return finish_log(x, real_fma(log.high, factor[0], rest));
}

LANE Real real_log(Real x) { return finish_log(x, sum_rounded(log_of_split(split_log(x)))); }
LANE Real real_log2(Real x) { return log_times(x, LOG2_E); }
LANE Real real_log10(Real x) { return log_times(x, LOG10_E); }

LANE Real real_log1p(Real x) {
  Sum whole = exact_sum(1, x);
  Split split = split_log(whole.high);
  bool is_near = split.n == 0;
  Sum log = log_of_split((Split){split.n, is_near ? x : split.fraction});
  log.low += is_near ? 0 : whole.low / whole.high;
  return with_sign_of(finish_log(whole.high, sum_rounded(log)), x);
}

// log(1 + near), unless x is so large that its square hides a 1, or overflows: then log(2x).
LANE Real inverse_hyperbolic(Real x, Real near) {
  bool is_far = x > two_to(FRACTION_BITS);
  return real_log1p(is_far ? x : near) + (is_far ? LN_2[0] : 0);
}

LANE Real real_asinh(Real x) {
  Real size = real_abs(x), near = real_fma(size, size / (1 + real_sqrt(real_fma(x, x, 1))), size);
  return with_sign_of(inverse_hyperbolic(size, near), x);
}

LANE Real real_acosh(Real x) {
  Real excess = x < 1 ? NAN : x - 1;
  return inverse_hyperbolic(x, excess + real_sqrt(real_fma(excess, excess, 2 * excess)));
}

LANE Real real_atanh(Real x) {
  Real size = at_most(real_abs(x), 2); // 1 - size must not round to -size
  return with_sign_of(real_log1p(2 * real_fma(size, size / (1 - size), size)) / 2, x);
}

// ---- Powers ----

// With the ten more bits that pow loses. log(1 + f) = 2 atanh(s), where s = f / (2 + f).
LANE Sum precise_log(Real x) {
  Split split = split_log(x);
  Real f = split.fraction;
  Sum below = ordered_sum(2, f);
  Real inverse = 1 / below.high, s = f * inverse;
  Real s_low = real_fma(-s, below.low, real_fma(-s, below.high, f)) * inverse;
  Sum square = exact_product(s, s), cube = sum_times(square, s);
  Sum third = sum_times(cube, ONE_THIRD[0]), head = ordered_sum(s, third.high);
  Real tail = real_fma(square.high, POLYNOMIAL(ATANH_TAIL, square.high), ONE_THIRD[1]);
  Real slope = real_fma(square.high, square.high, square.high);
  Real small = real_fma(s_low, slope, s_low) + (third.low + head.low);
  head.low = real_fma(cube.high, tail, small);
  Sum log = plus_multiple((Sum){2 * head.high, 2 * head.low}, split.n, LN_2);
  return ordered_sum(log.high, log.low);
}

// |x|^y
LANE Real power_of_size(Real size, Real y) {
  Sum log = precise_log(size);
  Sum product = sum_times((Sum){finish_log(size, log.high), log.low}, y);
  Real low = real_abs(product.high) < EXP_LIMIT ? product.low : 0;
  return exp_of_sum((Sum){within(product.high, EXP_LIMIT), low});
}

LANE Real real_pow(Real x, Real y) {
  Real size = real_abs(x), half = y / 2, power = power_of_size(size, y);
  power = ((size == 1) & (real_abs(y) == INFINITY)) ? 1 : power;
  Real of_whole = real_rint(half) == half ? power : with_sign_of(power, x);
  Real of_fraction = ((x < 0) & (x > -INFINITY)) ? NAN : power;
  power = real_rint(y) == y ? of_whole : of_fraction;
  power = y == 2 ? x * x : power; // so that a caller may take that short cut
  return ((x == 1) | (y == 0)) ? 1 : power;
}

// A step of Newton's method improves exp(log(x) / 3). Small numbers are scaled for its residual.
LANE Real real_cbrt(Real x) {
  Real size = real_abs(x), scaled = size < 1 ? size * two_to(60) : size;
  Real root = moderate_exp(sum_rounded(log_of_split(split_log(scaled))) * ONE_THIRD[0]);
  Sum square = exact_product(root, root);
  Real residual = real_fma(-square.low, root, real_fma(-square.high, root, scaled));
  root += residual / (3 * square.high);
  root = size < 1 ? root * two_to(-20) : root;
  return ((size > 0) & (size < INFINITY)) ? with_sign_of(root, x) : x;
}

LANE Real real_hypot(Real x, Real y) {
  enum { SAFE = EXPONENT_BIAS / 3, SHIFT = EXPONENT_BIAS * 3 / 4 };
  x = real_abs(x), y = real_abs(y);
  Real large = x < y ? y : x, small = x < y ? x : y;
  Real scale = large < two_to(-SAFE) ? two_to(SHIFT) : 1;
  scale = large > two_to(SAFE) ? two_to(-SHIFT) : scale;
  large *= scale, small *= scale;
  Real inverse = real_from_bits(2 * real_bits(1) - real_bits(scale));
  Real length = real_sqrt(real_fma(large, large, small * small)) * inverse;
  return ((x == INFINITY) | (y == INFINITY)) ? INFINITY : length;
}
