// Occupancy against textbook arithmetic and LLVM's figures for AMD. The rows recorded from CUDA's
// calculator are checked through the command, in tests/e2e/test_occupancy.py.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/alloc.h"
#include "device/device.h"
#include "device/occupancy.h"

static BlockNeeds needs(uint32_t threads, uint32_t registers, uint32_t shared_bytes) {
  return (BlockNeeds){.threads = threads, .registers = registers, .shared_bytes = shared_bytes};
}

static uint32_t blocks(const char *sm, BlockNeeds block) {
  return occupancy_compute(sm_find(sm), block).blocks_per_sm;
}

static void textbook_problem_is_limited_by_registers(void **state) {
  (void)state;
  SmLimits sm = sm_textbook(2048, 32, 65536, 65536, 32);
  Occupancy result = occupancy_compute(&sm, needs(256, 40, 8192));
  assert_int_equal(result.blocks_per_sm, 6);
  assert_true(result.fraction == 0.75);
  for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
    assert_int_equal(occupancy_limited_by(&result, limit), limit == LIMIT_REGISTERS);

  BlockNeeds leaner;
  assert_true(occupancy_fit_blocks(&sm, needs(256, 40, 8192), 8, &leaner));
  assert_int_equal(leaner.registers, 32);
  assert_int_equal(leaner.shared_bytes, 8192);
  assert_false(occupancy_fit_blocks(&sm, needs(256, 40, 8192), 9, &leaner));
}

static void amd_waves_follow_the_registers(void **state) {
  (void)state;
  static const uint32_t waves[][2] = {{64, 8}, {65, 7}, {72, 7},  {73, 6},  {81, 5},
                                      {96, 5}, {97, 4}, {129, 3}, {169, 2}, {256, 2}};
  for (size_t i = 0; i < COUNT_OF(waves); i++)
    assert_int_equal(blocks("gfx90a", needs(256, waves[i][0], 0)), waves[i][1]);
  BlockNeeds many_scalars = {.threads = 256, .registers = 32, .scalar_registers = 101};
  assert_int_equal(blocks("gfx942", many_scalars), 7);
}

static void amd_limits_workgroups_and_their_memory(void **state) {
  (void)state;
  assert_int_equal(blocks("gfx942", needs(64, 16, 0)), 32);
  assert_int_equal(blocks("gfx942", needs(128, 16, 0)), 16);
  assert_int_equal(blocks("gfx942", needs(256, 16, 16385)), 3);
  assert_int_equal(blocks("gfx950", needs(256, 16, 40960)), 4);
  assert_int_equal(blocks("gfx942", needs(256, 16, 65537)), 0);
}

static void impossible_blocks_do_not_fit(void **state) {
  (void)state;
  assert_int_equal(blocks("h100", needs(1025, 16, 0)), 0);
  assert_int_equal(blocks("h100", needs(32, 256, 0)), 0);
  assert_int_equal(blocks("h100", needs(1024, 65, 0)), 0);
  assert_int_equal(blocks("h100", needs(32, 16, 232448)), 1);
  assert_int_equal(blocks("h100", needs(32, 16, 232449)), 0);
  assert_int_equal(blocks("h100", needs(UINT32_MAX, UINT32_MAX, UINT32_MAX)), 0);
}

static void small_blocks_are_told_to_grow(void **state) {
  (void)state;
  assert_int_equal(occupancy_better_threads(sm_find("sm_90"), needs(32, 16, 0)), 64);
  assert_int_equal(occupancy_better_threads(sm_find("sm_90"), needs(256, 16, 0)), 0);
}

static void peaks_agree_with_the_data_sheets(void **state) {
  (void)state;
  static const struct {
    const char *name;
    double gigabytes, teraflops;
  } sheets[] = {{"mi250x", 1638, 23.9},   {"gfx942", 5300, 163.4}, {"mi350x", 8000, 144.2},
                {"rx7900xtx", 960, 61.4}, {"h100", 3350, 67},      {"A100", 1555, 19.5},
                {"v100", 900, 15.7},      {"t4", 320, 8.1},        {"rtx2080ti", 616, 13.4},
                {"rtx4090", 1008, 82.6},  {"h200", 4800, 67},      {"b200", 7700, 75},
                {"rtx5090", 1792, 104.8}};
  for (size_t i = 0; i < COUNT_OF(sheets); i++) {
    const Device *device = device_find(sheets[i].name);
    assert_float_equal(device_peak_bytes_per_second(device) / 1e9 / sheets[i].gigabytes, 1, 0.01);
    assert_float_equal(device_peak_flops(device, false) / 1e12 / sheets[i].teraflops, 1, 0.01);
  }
  assert_null(device_find("sm_90"));
}

// A field that a new row leaves out is 0, and the time model would divide by it.
static void every_device_is_complete(void **state) {
  (void)state;
  for (const Device *device = device_table; device < device_table + device_count; device++) {
    assert_ptr_equal(device_find(device->name), device);
    assert_non_null(device->product);
    assert_true(device_peak_bytes_per_second(device) > 0 && device->memory_bytes > 1U << 30);
    assert_true(device_peak_flops(device, false) > 0 && device_peak_flops(device, true) > 0);
    assert_true(device->integer_lanes && device->special_lanes && device->copy_engines);
    assert_true(device->l2_bytes && device->speed.l2_gb_per_s > 0);
    assert_true(blocks(device->name, needs(1024, 64, 0)) > 0);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(textbook_problem_is_limited_by_registers),
      cmocka_unit_test(amd_waves_follow_the_registers),
      cmocka_unit_test(amd_limits_workgroups_and_their_memory),
      cmocka_unit_test(impossible_blocks_do_not_fit),
      cmocka_unit_test(small_blocks_are_told_to_grow),
      cmocka_unit_test(peaks_agree_with_the_data_sheets),
      cmocka_unit_test(every_device_is_complete),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
