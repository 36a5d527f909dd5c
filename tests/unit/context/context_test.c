// The context layer by itself, with no API above it.
#include "unit.h"

#include "channel/channel.h"
#include "gpu/context/allocation.h"
#include "gpu/context/event.h"
#include "gpu/context/flight.h"
#include "gpu/context/launch.h"
#include "gpu/context/reset.h"
#include "gpu/context/transfer.h"
#include "gpu/context/wait.h"

static const char PTX[] = ".version 7.0\n.target sm_80\n.address_size 64\n"
                          ".visible .global .u32 total = 5;\n"
                          ".visible .entry count() { red.global.add.u32 [total], 1; ret; }\n"
                          ".visible .entry stop() { trap; }\n"
                          ".visible .entry strange() { pmevent 7; ret; }\n";

// Platforms last as long as their process.
static VEC(Context *) contexts;

static Context *context_on(Platform *platform) {
  VEC_PUSH(&contexts, context_create(platform, platform->context_count));
  return VEC_LAST(&contexts);
}

static Platform *new_platform(void) {
  static const Settings settings = {.check = true, .host_clock = true, .threads = 1};
  Platform *platform = platform_create(&settings, device_default());
  platform_begin_call(platform, (Call){"test", NULL});
  return platform;
}

static bool launch(CodeFile *file, const char *symbol, uint32_t threads, Failure *failure) {
  KernelFunction *function = code_function(file, symbol);
  LaunchRequest request = {function, .grid = {1, 1, 1}, .block = {threads, 1, 1}};
  Launch prepared;
  if (!function_load(function, failure) || !launch_prepare(&request, &prepared, failure))
    return false;
  launch_submit(stream_legacy(file->context), &prepared, NULL);
  return true;
}

static uint32_t total_in(CodeFile *file) {
  uint32_t total = 0;
  memory_read(&total, code_variable(file, "total", &(Failure){0}), 0, sizeof total);
  return total;
}

static WorkRange new_range(Context *context, size_t bytes) {
  Region *region =
      allocation_on_device(context, (DeviceRequest){.bytes = bytes}, &(Failure){0})->region;
  return (WorkRange){region->address, .extent = {bytes, 1, 1}, .region = region};
}

TEST(two_contexts_have_their_own_variables_memory_and_faults) {
  Platform *platform = new_platform();
  Context *first = context_on(platform), *second = context_on(platform);
  CodeFile *one = code_add(first, PTX), *other = code_add(second, PTX);
  Failure failure;
  new_range(first, 1000);
  WorkRange kept = new_range(second, 24);
  assert_int_equal(allocation_free_bytes(second) - allocation_free_bytes(first), 976);

  assert_true(launch(one, "count", 10, &failure) && launch(one, "stop", 1, &failure));
  assert_true(launch(one, "count", 10, &failure) && launch(other, "count", 2, &failure));
  assert_true(first->fault == LAUNCH_TRAPPED && second->fault == LAUNCH_DONE);
  assert_int_equal(total_in(one), 15);

  context_wait(first, WAIT_FOR_DEVICE, 0);
  context_reset(first);
  assert_int_equal(total_in(one), 5);
  assert_int_equal(total_in(other), 7);
  assert_int_equal(platform->cards[0].allocated_bytes, 0);
  assert_false(kept.region->freed);
}

TEST(what_cannot_be_done_is_returned_and_the_context_goes_on) {
  Context *context = context_on(new_platform());
  CodeFile *file = code_add(context, PTX);
  Failure failure;
  assert_false(launch(file, "strange", 1, &failure));
  assert_int_equal(failure.kind, FAILURE_UNSUPPORTED);
  assert_string_equal(failure.kernel, "strange");
  assert_non_null(strstr(failure.reason.message, "pmevent"));
  assert_false(launch(file, "count", 1025, &failure));
  assert_int_equal(failure.kind, FAILURE_BAD_SHAPE);
  assert_null(allocation_on_device(context, (DeviceRequest){.bytes = SIZE_MAX}, &failure));
  assert_int_equal(failure.kind, FAILURE_CARD_FULL);
  assert_true(launch(file, "count", 1, &failure));
  assert_int_equal(total_in(file), 6);
}

TEST(every_range_of_a_piece_of_work_is_checked) {
  Context *context = context_on(new_platform());
  Stream *filling = stream_create(context, true), *using = stream_create(context, true);
  WorkRange inputs[] = {new_range(context, 64), new_range(context, 64)};
  Work work = {WORK_FILL, .reads = {inputs, 2},
               .writes = {(WorkRange[]){new_range(context, 64)}, 1}};
  Event *filled = event_create(context, false);
  stream_fill(filling, &inputs[1], (FillPattern){0, 1});
  event_record(filled, filling);
  event_await(filled, using);
  assert_true(stream_begin_work(using, &work));
  stream_end_work(using, &work);
  assert_false(channel_has_errors());
  stream_fill(filling, &inputs[1], (FillPattern){1, 1});
  assert_true(channel_has_errors());
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(two_contexts_have_their_own_variables_memory_and_faults),
      cmocka_unit_test(what_cannot_be_done_is_returned_and_the_context_goes_on),
      cmocka_unit_test(every_range_of_a_piece_of_work_is_checked)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
