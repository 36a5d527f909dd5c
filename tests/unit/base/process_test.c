#include "unit.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "base/process.h"

static ProcessResult run(ProcessSpec spec) {
  ProcessResult result;
  Diag diag;
  spec.input_path = "/dev/null";
  assert_true(process_run(&spec, &result, &diag));
  return result;
}

TEST(streams_folder_environment_and_status) {
  Text output = {0}, errors = {0};
  setenv("KEPT", "1", 1);
  setenv("CHANGED", "2", 1);
  setenv("REMOVED", "3", 1);
  ProcessResult result = run((ProcessSpec){
      .arguments = STRINGS("sh", "-c", "echo $KEPT $CHANGED $REMOVED; pwd >&2; exit 9"),
      .environment = STRINGS("CHANGED=4", "REMOVED", "CHANGED=5"),
      .folder = "/",
      .output = &output,
      .errors = &errors});
  assert_int_equal(result.status, 9);
  assert_string_equal(text_string(&output), "1 5\n");
  assert_string_equal(text_string(&errors), "/\n");
  text_free(&output);
  text_free(&errors);
}

TEST(a_flood_is_cut_off) {
  Text output = {0};
  ProcessResult result = run(
      (ProcessSpec){.arguments = STRINGS("yes"), .output = &output, .output_limit_bytes = 100000});
  assert_int_equal(result.stopped, STOP_OUTPUT_LIMIT);
  assert_int_equal(output.length, 100000);
  text_free(&output);
}

TEST(the_time_limit_asks_first) {
  ProcessResult result =
      run((ProcessSpec){.arguments = STRINGS("sleep", "600"), .timeout_seconds = 0.05});
  assert_int_equal(result.stopped, STOP_TIMEOUT);
  assert_int_equal(result.status, 128 + SIGTERM);
}

TEST(a_child_left_holding_the_pipe_is_not_waited_for) {
  Arena arena = {0};
  assert_string_equal(process_output(&arena, STRINGS("sh", "-c", "sleep 600 & echo done")),
                      "done\n");
  assert_null(process_output(&arena, STRINGS("false")));
  arena_free(&arena);
}

TEST(what_cannot_start_says_why) {
  ProcessResult result;
  Diag diag;
  assert_false(process_run(&(ProcessSpec){.arguments = STRINGS("no-such-tool")}, &result, &diag));
  assert_non_null(strstr(diag.message, "no-such-tool: No such file"));
  assert_false(process_run(&(ProcessSpec){.arguments = STRINGS("/dev/null")}, &result, &diag));
  assert_non_null(strstr(diag.message, "Permission denied"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(streams_folder_environment_and_status), cmocka_unit_test(a_flood_is_cut_off),
      cmocka_unit_test(the_time_limit_asks_first),
      cmocka_unit_test(a_child_left_holding_the_pipe_is_not_waited_for),
      cmocka_unit_test(what_cannot_start_says_why)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
