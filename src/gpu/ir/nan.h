// An operation on doubles that has no answer, such as inf - inf, makes a negative NaN on a card, as
// it does on x86-64. Arm makes a positive one, which would print as "nan" and not "-nan", and makes
// it even for inf * 0 + NaN, where a card passes on the NaN.
#pragma once
#include <math.h>

#ifdef __aarch64__
static inline double cards_nan(double result, double a, double b, double c) {
  if (!isnan(result) || isnan(a) || isnan(b)) return result;
  return isnan(c) ? c + c : copysign(result, -1);
}

// The result, of any type, of an operation on these operands.
#define WITH_CARDS_NAN(result, a, b, c)                                                            \
  __builtin_choose_expr(__builtin_types_compatible_p(__typeof__(result), double),                  \
                        cards_nan((double)(result), (double)(a), (double)(b), (double)(c)),        \
                        result)
#else
#define WITH_CARDS_NAN(result, a, b, c) (result)
#endif
