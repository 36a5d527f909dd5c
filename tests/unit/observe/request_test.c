// The short cuts for regular accesses, against a count of the words in each bank.
#include "unit.h"

#include "gpu/observe/profile/request.h"

static unsigned most_words_in_a_bank(const Access *access) {
  unsigned depth[BANKS] = {0}, deepest = 0;
  FOR_ALL_LANES (lane) {
    uint64_t word = access_offset(access, lane) / BANK_BYTES;
    bool is_new = true;
    for (unsigned other = 0; other < lane; other++)
      is_new &= access_offset(access, other) / BANK_BYTES != word;
    if (is_new && ++depth[word % BANKS] > deepest) deepest++;
  }
  return deepest;
}

TEST(two_rows_conflict_when_they_want_two_words_from_a_bank) {
  Region tile = {0};
  for (uint64_t second = 0; second < 1024; second += BANK_BYTES) {
    Access access = {.actor.lanes = ALL_LANES,
                     .region = &tile,
                     .bytes = BANK_BYTES,
                     .pattern = PATTERN_CONTIGUOUS,
                     .segment_start = {500, second}};
    assert_int_equal(request_passes(sm_find("sm_90"), &access, BANK_BYTES, true).taken,
                     most_words_in_a_bank(&access));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(two_rows_conflict_when_they_want_two_words_from_a_bank)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
