// What a card's results cannot show of the math library. tests/e2e/test_isa.py checks its values.
#include "gpu/ir/math_library.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#include "unit.h"

static double call(const char *symbol, double x) {
  _Alignas(64) double lanes[MATH_LANE_STEP] = {x};
  const MathFunction *function = math_library_find(symbol);
  assert_non_null(function);
  function->call(lanes, (const void *[]){lanes}, MATH_LANE_STEP);
  return lanes[0];
}

static void assert_within(double units, double got, double wanted) {
  if (!(fabs(got - wanted) <= units * fabs(wanted) * 0x1p-52))
    fail_msg("%.17g is not %.17g", got, wanted);
}

static void assert_near(double got, double wanted) { assert_within(1, got, wanted); }

TEST(only_whole_symbols_are_found) {
  assert_string_equal(math_library_find("__warplab_sinf")->name, "__warplab_sinf");
  assert_null(math_library_find("sinf"));
  assert_null(math_library_find("__warplab_si"));
}

TEST(the_host_programs_errno_and_signgam_are_left_alone) {
  errno = EAGAIN;
  signgam = 7;
  assert_true(isnan(call("__warplab_log", -1)));
  assert_true(isinf(call("__warplab_exp", 1000)));
  assert_near(call("__warplab_lgamma", -0.5), 1.2655121234846454);
  assert_int_equal(errno, EAGAIN);
  assert_int_equal(signgam, 7);
}

// The expected values were computed with mpmath, to 40 digits or more.
TEST(cudas_own_functions_are_accurate_far_into_their_tails) {
  assert_near(call("__warplab_erfinv", 0.9999999999999999), 5.8635847487551676);
  assert_near(call("__warplab_erfcinv", 1e-300), 26.209469960516124);
  assert_within(2, call("__warplab_normcdfinv", 1e-200), -30.20559417957964);
  assert_near(call("__warplab_normcdf", -37.0), 5.725571222524577e-300);
  assert_near(call("__warplab_erfcx", 20.0), 0.02817434874105132);
  assert_near(call("__warplab_erfcx", -26.0), 7.657724931490568e+293);
  assert_near(call("__warplab_sinpi", 100000000000000.25), 0.7071067811865476);
  assert_near(call("__warplab_cospi", 0.5000000000000001), -3.487868498008632e-16);
  assert_near(call("__warplab_cyl_bessel_i0", 700.0), 1.5295933476718737e+302);
  assert_near(call("__warplab_cyl_bessel_i1", -700.0), -1.5285003902339006e+302);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(only_whole_symbols_are_found),
      cmocka_unit_test(the_host_programs_errno_and_signgam_are_left_alone),
      cmocka_unit_test(cudas_own_functions_are_accurate_far_into_their_tails),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
