// Trigonometric functions of one lane, their inverses, and fmod. See real.h.
#pragma once
#include "gpu/ir/math/real.h"

// So many quarter turns, and a rest of at most pi / 4.
typedef struct {
  RealBits quarters; // only the two lowest bits count
  Sum rest;
} Angle;

// From here on three parts of pi are too few for sin, cos and tan to have all their digits.
LANE bool is_far_angle(Real x) {
  return real_abs(x) >= two_to(FRACTION_BITS * 3 / 4) && real_abs(x) < INFINITY;
}

LANE Angle angle_of_radians(Real x) {
  Real rounded = real_fma(x, (Real)M_2_PI, ROUNDER), n = rounded - ROUNDER;
  Sum second = exact_product(n, -HALF_PI[1]);
  Sum rest = ordered_sum(real_fma(n, -HALF_PI[0], x), second.high);
  rest.low += real_fma(n, -HALF_PI[2], second.low);
  return (Angle){real_bits(rounded), rest};
}

LANE Angle angle_of_half_turns(Real x) {
  Real quarters = 2 * real_fma(real_rint(x / 2), -2, x), rounded = quarters + ROUNDER;
  Sum rest = sum_times((Sum){HALF_PI[0], HALF_PI[1]}, quarters - (rounded - ROUNDER));
  return (Angle){real_bits(rounded), rest};
}

LANE Sum sin_near_zero(Sum x) {
  Real square = x.high * x.high;
  return (Sum){x.high, real_fma(square * x.high, POLYNOMIAL(SIN_TAIL, square), x.low)};
}

LANE Sum cos_near_zero(Sum x) {
  Real square = x.high * x.high;
  return (Sum){1, real_fma(square, POLYNOMIAL(COS_TAIL, square), -x.high * x.low)};
}

// The sine of an angle that is `ahead` quarter turns on.
LANE Real sin_of_angle(Angle x, RealBits ahead) {
  RealBits quarters = x.quarters + ahead;
  Real sine = sum_rounded(sin_near_zero(x.rest)), cosine = sum_rounded(cos_near_zero(x.rest));
  return flip_sign(quarters & 1 ? cosine : sine, quarters << (SIGN_PLACE - 1));
}

LANE Real real_cos(Real x) { return sin_of_angle(angle_of_radians(x), 1); }
LANE Real real_sin(Real x) {
  return flip_sign(sin_of_angle(angle_of_radians(real_abs(x)), 0), real_bits(x));
}

// Adding zero makes a negative zero positive.
LANE Real real_cospi(Real x) { return sin_of_angle(angle_of_half_turns(x), 1) + 0; }
LANE Real real_sinpi(Real x) {
  return flip_sign(sin_of_angle(angle_of_half_turns(real_abs(x)), 0) + 0, real_bits(x));
}

LANE Real real_tan(Real x) {
  Angle angle = angle_of_radians(real_abs(x));
  Sum sine = sin_near_zero(angle.rest), cosine = cos_near_zero(angle.rest);
  bool is_odd = angle.quarters & 1;
  Sum above = ordered_sum(is_odd ? -1 : sine.high, is_odd ? -cosine.low : sine.low);
  Sum below = ordered_sum(is_odd ? sine.high : 1, is_odd ? sine.low : cosine.low);
  Real inverse = 1 / below.high, ratio = above.high * inverse;
  Real residual = real_fma(-ratio, below.low, real_fma(-ratio, below.high, above.high) + above.low);
  return flip_sign(real_fma(residual, inverse, ratio), real_bits(x));
}

// ---- Inverses ----

// quarters * pi / 2 + x + x * square * tail
LANE Real plus_quarters(Real quarters, Real x, Real square, Real tail) {
  return sum_rounded(plus_multiple((Sum){x, x * square * tail}, quarters, HALF_PI));
}

// Beyond 1/2, acos(x) = 2 asin(sqrt((1 - x) / 2)).
LANE Real real_asin(Real x) {
  Real size = real_abs(x);
  bool is_far = size > (Real)0.5;
  Real square = is_far ? (1 - size) / 2 : x * x, term = is_far ? -2 * real_sqrt(square) : size;
  return with_sign_of(plus_quarters(is_far ? 1 : 0, term, square, POLYNOMIAL(ASIN_TAIL, square)),
                      x);
}

LANE Real real_acos(Real x) {
  Real size = real_abs(x), quarters = x < 0 ? 2 : 0;
  bool is_far = size > (Real)0.5;
  Real square = is_far ? (1 - size) / 2 : x * x;
  Real term = is_far ? with_sign_of(2 * real_sqrt(square), x) : -x;
  return plus_quarters(is_far ? quarters : 1, term, square, POLYNOMIAL(ASIN_TAIL, square));
}

// The angle is measured from the nearest axis or diagonal.
LANE Real real_atan2(Real y, Real x) {
  Real across = real_abs(x), up = real_abs(y);
  bool is_steep = up > across;
  Real large = is_steep ? up : across, small = is_steep ? across : up;
  bool is_diagonal = (up + up > across) & (across + across > up);
  Real scale = across > 1 ? (Real)0.5 : 1; // their sum must not overflow
  Real ratio = (is_diagonal ? (small - large) * scale : small) /
               (is_diagonal ? real_fma(small, scale, large * scale) : large);
  ratio = up == across ? 0 : ratio; // for two zeros, or two infinities
  Real quarters = (is_diagonal | ((up == INFINITY) & (across == INFINITY))) ? (Real)0.5 : 0;
  quarters = is_steep ? 1 - quarters : quarters;
  quarters = with_sign_of(1, x) < 0 ? 2 - quarters : quarters;
  ratio = flip_sign(is_steep ? -ratio : ratio, real_bits(x));
  Real square = ratio * ratio;
  return with_sign_of(plus_quarters(quarters, ratio, square, POLYNOMIAL(ATAN_TAIL, square)), y);
}

LANE Real real_atan(Real x) { return real_atan2(x, 1); }

// ---- Remainders ----

// From here on a Real cannot hold the whole quotient.
LANE bool is_far_quotient(Real x, Real y) {
  Real size = real_abs(x), limit = real_abs(y) * two_to(FRACTION_BITS);
  return (size >= limit) & (size < INFINITY) & (y != 0);
}

// The nearest whole quotient is the right one or the next.
LANE Real real_fmod(Real x, Real y) {
  Real size = real_abs(x), step = real_abs(y);
  Real rest = real_fma(-real_rint(size / step), step, size);
  rest = rest < 0 ? rest + step : rest;
  return size < step ? x : with_sign_of(rest, x);
}
