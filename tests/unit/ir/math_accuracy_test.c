// The vector functions of the math library, against the C library's long double ones: how far they
// err, their special values, and that every instruction set gives the same bits.
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../../include/warplab/math_extras.h"
#include "base/vec.h"
#include "gpu/ir/math_library.h"
#include "unit.h"

#ifndef BATCHES
#define BATCHES 300
#endif
enum { LANES = MATH_MAX_LANES - MATH_LANE_STEP }; // it leaves half a vector of floats at the end

typedef struct {
  const char *name;
  double bound;     // in units in the last place
  double low, high; // where the function does most
  long double (*unary)(long double);
  long double (*binary)(long double, long double);
} Function;

static const Function FUNCTIONS[] = {
    {"exp", 1.1, -1, 1, .unary = expl},
    {"exp2", 1.1, -1, 1, .unary = exp2l},
    {"exp10", 1.1, -1, 1, .unary = exp10l},
    {"expm1", 1.4, -1, 1, .unary = expm1l},
    {"log", 1.1, 0.3, 3, .unary = logl},
    {"log2", 1.4, 0.3, 3, .unary = log2l},
    {"log10", 1.4, 0.3, 3, .unary = log10l},
    {"log1p", 1.1, -1, 2, .unary = log1pl},
    {"pow", 1.5, 0.5, 2, .binary = powl},
    {"cbrt", 0.6, -8, 8, .unary = cbrtl},
    {"hypot", 1.3, -4, 4, .binary = hypotl},
    {"fmod", 0, -9, 9, .binary = fmodl},
    {"sinh", 1.1, -2, 2, .unary = sinhl},
    {"cosh", 1.1, -2, 2, .unary = coshl},
    {"tanh", 1.4, -2, 2, .unary = tanhl},
    {"asinh", 2, -2, 2, .unary = asinhl},
    {"acosh", 2.5, 1, 3, .unary = acoshl},
    {"atanh", 2, -1, 1, .unary = atanhl},
    {"sin", 1.4, -7, 7, .unary = sinl},
    {"cos", 1.4, -7, 7, .unary = cosl},
    {"tan", 2, -7, 7, .unary = tanl},
    {"sinpi", 1.4, -2, 2, .unary = __warplab_extra_sinpi},
    {"cospi", 1.4, -2, 2, .unary = __warplab_extra_cospi},
    {"asin", 1.5, -1, 1, .unary = asinl},
    {"acos", 1.5, -1, 1, .unary = acosl},
    {"atan", 2, -3, 3, .unary = atanl},
    {"atan2", 2, -3, 3, .binary = atan2l},
    {"erf", 1.4, -2, 2, .unary = erfl},
    {"erfc", 4, -1, 9, .unary = erfcl},
    {"normcdf", 5, -13, 2, .unary = __warplab_extra_normcdf},
    {"erfinv", 2.5, -1, 1, .unary = __warplab_extra_erfinv},
    {"erfcinv", 4, 0, 2, .unary = __warplab_extra_erfcinv},
    {"normcdfinv", 5, 0, 1, .unary = __warplab_extra_normcdfinv},
};

typedef union {
  _Alignas(64) float floats[MATH_MAX_LANES];
  double doubles[MATH_MAX_LANES];
} Lanes;

static bool in_doubles;

static double get(const Lanes *lanes, unsigned i) {
  return in_doubles ? lanes->doubles[i] : lanes->floats[i];
}

static void put(Lanes *lanes, unsigned i, double value) {
  if (in_doubles)
    lanes->doubles[i] = value;
  else
    lanes->floats[i] = (float)value;
}

static const MathFunction *find(const char *name, const char *ceiling) {
  char symbol[32];
  snprintf(symbol, sizeof symbol, "__warplab_%s%s", name, in_doubles ? "" : "f");
  setenv("WARPLAB_SIMD", ceiling, 1);
  const MathFunction *function = math_library_find(symbol);
  assert_non_null(function);
  assert_false(function->is_serial);
  return function;
}

static Lanes compute(const char *name, const Lanes *x, const Lanes *y) {
  Lanes widest = *x;
  find(name, "")->call(&widest, (const void *[]){&widest, y}, LANES);
  for (int i = 0; i < 2; i++) {
    Lanes narrower = *x;
    find(name, i ? "avx2" : "baseline")->call(&narrower, (const void *[]){x, y}, LANES);
    assert_memory_equal(&narrower, &widest, sizeof widest);
  }
  return widest;
}

// In last places. Only the right infinity, NaN or zero will do for one.
static double error_of(double got, long double exact) {
  double nearest = in_doubles ? (double)exact : (float)exact;
  if (isnan(nearest) || isnan(got)) return isnan(nearest) && isnan(got) ? 0 : INFINITY;
  if (!signbit(got) != !signbit(nearest)) return INFINITY;
  if (isinf(nearest) || exact == 0) return got == nearest ? 0 : INFINITY;
  int place = ilogbl(fmaxl(fabsl(exact), in_doubles ? DBL_MIN : FLT_MIN)) - (in_doubles ? 52 : 23);
  return (double)ldexpl(fabsl(got - exact), -place);
}

// Returns the largest error.
static double check(const Function *f, const Lanes *x, const Lanes *y) {
  Lanes results = compute(f->name, x, y);
  double worst = 0;
  for (unsigned i = 0; i < LANES; i++) {
    long double exact = f->unary ? f->unary(get(x, i)) : f->binary(get(x, i), get(y, i));
    double error = error_of(get(&results, i), exact);
    if (error > f->bound)
      fail_msg("%s%s(%a, %a) is %a, not %La: %.2f places off", f->name, in_doubles ? "" : "f",
               get(x, i), get(y, i), get(&results, i), exact, error);
    worst = fmax(worst, error);
  }
  return worst;
}

static double between(double low, double high) {
  return low + (high - low) * (drand48() + drand48() * 0x1p-48);
}

// By turns: where the function does most, of a middling size, beside a multiple of pi / 2, and any.
static double draw(const Function *f, unsigned turn) {
  double sign = lrand48() & 1 ? -1 : 1, most = in_doubles ? 1074 : 149;
  switch (turn % 6) {
  case 0: return sign * exp2(between(-12, 11));
  case 1: return sign * exp2(between(-most, most));
  case 2: return sign * M_PI_2 * floor(exp2(between(0, in_doubles ? 42 : 20)));
  default: return between(f->low, f->high);
  }
}

// An exponent that takes the power anywhere in the type's range.
static double draw_exponent(double base) {
  double most = in_doubles ? 1080 : 155, exponent = between(-most, most) / log2(fabs(base));
  return base < 0 ? rint(exponent) : exponent;
}

TEST(errors_are_within_their_bounds) {
  for (const Function *f = FUNCTIONS; f < FUNCTIONS + COUNT_OF(FUNCTIONS); f++) {
    double worst = 0;
    for (unsigned batch = 0; batch < BATCHES; batch++) {
      Lanes x = {0}, y = {0};
      for (unsigned i = 0; i < LANES; i++) {
        put(&x, i, draw(f, batch));
        put(&y, i, f->binary == powl && i % 2 ? draw_exponent(get(&x, i)) : draw(f, batch / 6));
      }
      worst = fmax(worst, check(f, &x, &y));
    }
    print_message("%s: %.2f\n", f->name, worst);
  }
}

TEST(special_values_are_the_c_librarys) {
  const double sizes[LANES / 2] = {
      0,       0.25,    0.5,     0.75,   1,        1.5,          2,
      2.5,     3,       4,       27,     88.7,     89.4,         104,
      709.7,   710.4,   745.2,   0x1p23, 0x1p52,   0x1p23 + 1,   0x1p52 + 1,
      FLT_MIN, FLT_MAX, DBL_MAX, NAN,    INFINITY, FLT_TRUE_MIN, DBL_TRUE_MIN};
  Lanes x = {0}, y = {0};
  for (unsigned i = 0; i < LANES; i++) put(&x, i, i % 2 ? -sizes[i / 2] : sizes[i / 2]);
  for (const Function *f = FUNCTIONS; f < FUNCTIONS + COUNT_OF(FUNCTIONS); f++)
    for (unsigned other = 0; other < LANES; other++) {
      for (unsigned i = 0; i < LANES; i++) put(&y, i, get(&x, other));
      check(f, &x, &y);
    }
}

static void assert_exact(const char *name, double a, double b, double wanted) {
  Lanes x = {0}, y = {0}, rounded;
  put(&x, 0, a), put(&y, 0, b), put(&rounded, 0, wanted);
  Lanes results = compute(name, &x, &y);
  if (get(&results, 0) != get(&rounded, 0))
    fail_msg("%s(%g, %g) is %.17g, not %.17g", name, a, b, get(&results, 0), wanted);
}

// Programs cast these to integers, and compare them with ==.
TEST(whole_results_and_pi_are_exact) {
  const double limit = in_doubles ? 0x1p53 : 0x1p24;
  for (int base = 2; base < 100; base++) {
    for (int n = 1; powl(base, n) < limit; n++) {
      double power = (double)powl(base, n);
      assert_exact("pow", base, n, power);
      if (power * power < limit) assert_exact("pow", power * power, 0.5, power);
      if (n == 3) assert_exact("cbrt", power, 0, base);
      if (base == 10) assert_exact("exp10", n, 0, power), assert_exact("log10", power, 0, n);
    }
    assert_exact("hypot", 3 * base, 4 * base, 5 * base);
  }
  for (int n = -149; n < 128; n++) {
    assert_exact("exp2", n, 0, ldexp(1, n));
    assert_exact("pow", 2, n, ldexp(1, n));
    assert_exact("log2", ldexp(1, n), 0, n);
  }
  const char *one_at_zero[] = {"exp", "cos", "cosh", "cospi", "erfc"};
  for (size_t i = 0; i < COUNT_OF(one_at_zero); i++) assert_exact(one_at_zero[i], 0, 0, 1);
  assert_exact("normcdf", 0, 0, 0.5);
  assert_exact("erf", 9, 0, 1);
  assert_exact("tanh", 30, 0, 1);
  assert_exact("sin", M_PI_2, 0, 1);
  assert_exact("exp", 1, 0, M_E);
  assert_exact("atan", 1, 0, M_PI_4);
  assert_exact("asin", 1, 0, M_PI_2);
  assert_exact("acos", -1, 0, M_PI);
  assert_exact("atan2", 0, -1, M_PI);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(errors_are_within_their_bounds),
      cmocka_unit_test(special_values_are_the_c_librarys),
      cmocka_unit_test(whole_results_and_pi_are_exact),
  };
  int failures = cmocka_run_group_tests_name("floats", tests, NULL, NULL);
  in_doubles = true;
  return failures + cmocka_run_group_tests_name("doubles", tests, NULL, NULL);
}
