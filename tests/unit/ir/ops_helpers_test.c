// The helpers of ops.def that are written for vectors, against plainer arithmetic.
#include "gpu/ir/ops_helpers.h"

#include <stdlib.h>

#include "unit.h"

#ifndef CASES
#define CASES 200000
#endif

// Of any length.
static uint64_t random_word(void) {
  return ((uint64_t)mrand48() << 32 ^ (uint64_t)mrand48()) >> lrand48() % 64;
}

TEST(long_products_and_quotients_are_exact) {
  for (int i = 0; i < CASES; i++) {
    uint64_t a = random_word(), b = random_word() | (i & 1);
    if (!b) continue;
    if (i % 3) a = a / b * b - (uint64_t)(i % 3 - 1); // where an estimate would slip
    assert_int_equal(high_product(a, b), (uint64_t)((unsigned __int128)a * b >> 64));
    assert_int_equal(quotient_u64(a, b), a / b);
    assert_int_equal(quotient_s64((int64_t)a, (int64_t)-b),
                     (uint64_t)((__int128)(int64_t)a / (int64_t)-b));
  }
}

TEST(every_half_and_every_tie_between_two_rounds_to_the_nearest) {
  for (uint32_t half = 0; half < HALF_INFINITY; half++) {
    float value = float_of_half(half);
    float tie = (value + (half + 1 < HALF_INFINITY ? float_of_half(half + 1) : 65536)) / 2;
    assert_int_equal(half_nearest_to(-value), half | NARROW_SIGN);
    assert_int_equal(half_nearest_to(nextafterf(tie, 0)), half);
    assert_int_equal(half_nearest_to(tie), half + half % 2);
    assert_int_equal(half_nearest_to(nextafterf(tie, INFINITY)), half + 1);
  }
  assert_int_equal(half_nearest_to(1e30F), HALF_INFINITY);
  assert_int_equal(half_nearest_to(-NAN), NARROW_NAN);
}

TEST(a_fused_product_of_halves_needs_no_doubles) {
  for (int i = 0; i < CASES; i++) {
    float a = float_of_half(lrand48() & 0xffff), b = float_of_half(lrand48() & 0xffff);
    float c = float_of_half(lrand48() & 0xffff);
    assert_int_equal(half_nearest_to(odd_sum_of_floats(a * b, c)),
                     half_of_float(odd_sum((double)a * b, c), NARROW_NEAREST));
  }
}

TEST(a_fast_sine_is_never_more_than_one_and_errs_in_proportion_to_its_angle) {
  for (uint32_t bits = 0; bits < 0x7f800000; bits += 0x7f800000 / CASES) {
    float angle = real_from_bits(bits), turns = coarse_half_turns(angle);
    assert_true(fabsf(real_sinpi(turns)) <= 1 && fabsf(real_cospi(turns)) <= 1);
    assert_true(fabs(real_sinpi(turns) - sin((double)angle)) < 3e-7 + 2e-7 * angle);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(long_products_and_quotients_are_exact),
      cmocka_unit_test(every_half_and_every_tie_between_two_rounds_to_the_nearest),
      cmocka_unit_test(a_fused_product_of_halves_needs_no_doubles),
      cmocka_unit_test(a_fast_sine_is_never_more_than_one_and_errs_in_proportion_to_its_angle),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
