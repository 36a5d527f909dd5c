#include "unit.h"

#include "tool/toolchain/digest.h"

// From `{ head -c 32 /dev/zero; printf abc; } | sha256sum`.
TEST(a_digest_is_sha256_of_the_last_one_and_the_new_bytes) {
  Arena arena = {0};
  Digest digest = {0};
  digest_string(&digest, "abc");
  assert_string_equal(digest_name(&arena, digest),
                      "365aa7d8f7f9402c4b9434502b4cc89ddb09fe50d7cd95b493b834c62d5a5370");
  arena_free(&arena);
}

TEST(where_a_string_ends_counts) {
  Digest first = {0}, second = {0};
  digest_strings(&first, (const char *[]){"ab", "c", NULL});
  digest_strings(&second, (const char *[]){"a", "bc", NULL});
  assert_false(digest_equals(first, second));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_digest_is_sha256_of_the_last_one_and_the_new_bytes),
      cmocka_unit_test(where_a_string_ends_counts)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
