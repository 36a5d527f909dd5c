// Advice follows the width of the device's warps.
#include "unit.h"

#include "tool/report/profile.h"

// For many blocks of 32 threads.
static void assert_advice(uint32_t lanes, const char *message, const char *help) {
  SmLimits sm = *device_default()->sm;
  Device device = *device_default();
  sm.warp_size = lanes;
  device.sm = &sm;
  Report report = {.profile.device = &device};
  KernelReport kernel = {"k", .launches = 1,
                         .profile = {.grid = {100000, 1, 1}, .block = {32, 1, 1}}};
  profile_advise(&report, &kernel);
  assert_int_equal(kernel.advice.count, message != NULL);
  VEC_FOR_EACH (advice, &kernel.advice) {
    assert_int_equal(advice->kind, ADVICE_PARTIAL_WARPS);
    assert_string_equal(advice->message, message);
    assert_string_equal(advice->help, help);
  }
  report_free(&report);
}

TEST(a_block_fills_a_narrow_warp_and_half_of_a_wide_one) {
  assert_advice(32, NULL, NULL);
  assert_advice(64, "blocks of 32 threads leave 50 % of their lanes idle",
                "make the block's size a multiple of 64, such as 256");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_block_fills_a_narrow_warp_and_half_of_a_wide_one)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
