#include "unit.h"

#include <string.h>

#include "tool/toolchain/messages.h"
#include "tool/toolchain/refusal.h"

#define IN_HEADER "In file included from a.cu:1:\nb.h:2:1: warning: odd\n  odd;\n  ^\n"
#define WITH_NOTE "a.cu:10:3: error: no match\nIn file included from a.cu:1:\nb.h:5:1: note: here\n"

TEST(two_passes_merge_whole_diagnostics_in_line_order) {
  Text out = {0};
  messages_merge(&out, IN_HEADER WITH_NOTE "1 error generated when compiling for sm_80.\n",
                 IN_HEADER "a.cu:9:1: error: host only\n" WITH_NOTE
                           "2 errors generated when compiling for host.\n");
  assert_string_equal(text_string(&out), IN_HEADER "a.cu:9:1: error: host only\n" WITH_NOTE);
  text_free(&out);
}

TEST(colours_can_be_dropped) {
  Arena arena = {0};
  assert_string_equal(messages_plain(&arena, "\033[1ma.cu: \033[0;1;31merror\033[0m x[1] \033["),
                      "a.cu: error x[1] \033[");
  arena_free(&arena);
}

TEST(a_missing_header_is_refused_only_if_it_is_a_known_feature) {
  Arena arena = {0};
  const char *refusal =
      refusal_from_messages(&arena, "a.cu:3:10: fatal error: 'cudnn.h' file not found\n");
  assert_non_null(strstr(refusal, "a.cu:3:10: error: the virtual GPU does not support cuDNN"));
  assert_null(refusal_from_messages(&arena, "a.cu:3:10: fatal error: 'mine.h' file not found\n"));
  arena_free(&arena);
}

#define IN_THRUST                                                                                  \
  "In file included from a.cu:2:\n"                                                                \
  "/usr/share/warplab/cccl/thrust/system/cuda/detail/reduce.h:9:3: error: reference to __host__ "  \
  "function "

TEST(thrusts_parallel_policy_is_refused_in_a_kernel) {
  Arena arena = {0};
  const char *refusal = refusal_from_messages(&arena, IN_THRUST "'reduce_n_impl<int>' in __host__");
  assert_non_null(strstr(refusal, "a.cu:2: error: the virtual GPU does not support dynamic"));
  assert_non_null(strstr(refusal, "thrust::seq"));
  assert_null(refusal_from_messages(&arena, IN_THRUST "'operator()' in __host__"));
  arena_free(&arena);
}

TEST(a_learners_own_names_are_not_features) {
  Arena arena = {0};
  assert_null(refusal_from_messages(
      &arena, "a.cu:3:1: error: use of undeclared identifier 'cudaMaloc'\n"
              "a.cu:4:1: error: use of undeclared identifier 'cudaInputArray'\n"
              "a.cu:5:1: error: use of undeclared identifier 'cudaArrayA'\n"
              "a.cu:6:1: error: use of undeclared identifier 'half'\n"));
  arena_free(&arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(two_passes_merge_whole_diagnostics_in_line_order),
      cmocka_unit_test(colours_can_be_dropped),
      cmocka_unit_test(a_missing_header_is_refused_only_if_it_is_a_known_feature),
      cmocka_unit_test(thrusts_parallel_policy_is_refused_in_a_kernel),
      cmocka_unit_test(a_learners_own_names_are_not_features)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
