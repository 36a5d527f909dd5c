// The error function of one lane, its complement, the normal distribution, and their inverses. See
// real.h.
#pragma once
#include "gpu/ir/math/exponential.h"

LANE Real real_erf(Real x) {
  Real size = at_most(real_abs(x), ERF_END);
  Real near = real_fma(POLYNOMIAL(ERF_NEAR, size * size), size, size);
  Real far = 1 - moderate_exp(POLYNOMIAL(ERF_FAR, size - 1));
  return with_sign_of(size < 1 ? near : far, x);
}

// scale * erfc(x), for x >= 0. It is far more sensitive to the square than to x itself.
LANE Real upper_tail(Real x, Sum square, Real scale) {
  Real u = x / (x + 3), bell = exp_of_sum((Sum){-square.high, -square.low});
  Real excess = u * POLYNOMIAL(ERFC_RATIO, real_fma(u, 2, -1));
  return real_fma(bell, excess, bell) / real_fma(x, 2 / scale, 1 / scale);
}

LANE Real real_erfc(Real x) {
  Real size = at_most(real_abs(x), ERFC_END);
  Real tail = upper_tail(size, exact_product(size, size), 1);
  return x < 0 ? 2 - tail : tail;
}

LANE Real real_normcdf(Real x) {
  Real size = at_most(real_abs(x), ERFC_END * (Real)M_SQRT2);
  Real tail = upper_tail(size * (Real)M_SQRT1_2, exact_product(size, size / 2), (Real)0.5);
  return x > 0 ? 1 - tail : tail;
}

// erfinv(x), given 1 - x^2, which keeps the digits that x has lost near 1.
LANE Real inverse_erf(Real x, Real gap) {
  Real w = -real_log(gap), root = real_sqrt(w);
  Real excess = real_fma(w, POLYNOMIAL(ERFINV_NEAR, w - 3), HALF_ROOT_PI[1]);
  Real near = real_fma(x, HALF_ROOT_PI[0], x * excess);
  Real far = real_fma(root, POLYNOMIAL(ERFINV_FAR, 1 / real_sqrt(root) - (Real)7 / 16), root);
  far = w < INFINITY ? far : w;
  return with_sign_of(w < 6 ? near : far, x);
}

LANE Real real_erfinv(Real x) { return inverse_erf(x, real_fma(-x, x, 1)); }

LANE Real real_erfcinv(Real x) {
  x = at_most(x, 4); // doubling it must not overflow
  return inverse_erf(1 - x, real_fma(-x, x, 2 * x));
}

LANE Real real_normcdfinv(Real p) { return 0 - (Real)M_SQRT2 * real_erfcinv(2 * p); }
