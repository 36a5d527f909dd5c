#include "unit.h"

#include <string.h>

#include "gpu/engine/interpret/format.h"

static const uint64_t *next, *end;

static bool next_argument(void *context, uint32_t bytes, uint64_t *bits) {
  (void)context;
  if (next == end) return false;
  *bits = bytes == 4 ? (uint32_t)*next : *next;
  next++;
  return true;
}

static bool string_argument(void *context, uint64_t address, size_t limit, Text *out) {
  (void)context;
  text_append(out, (const char *)address, strnlen((const char *)address, limit));
  return true;
}

static void check(const char *format, const uint64_t *arguments, size_t count, int taken,
                  const char *expected) {
  next = arguments;
  end = arguments + count;
  Text out = {0};
  FormatArguments source = {NULL, next_argument, string_argument, NULL};
  assert_int_equal(format_print(&out, format, &source), taken);
  if (expected) assert_string_equal(text_string(&out), expected);
  text_free(&out);
}

TEST(conversions_are_as_in_c) {
  const uint64_t arguments[] = {(uint32_t)-7,       5,  0x1ff, 0x4004000000000000,
                                (uintptr_t) "warp", 'z'};
  check("%d|%-3u|%hhx|%06.2f|%.2s|%2c|%%", arguments, 6, 6, "-7|5  |ff|002.50|wa| z|%");
}

TEST(a_hostile_format_writes_nowhere_and_stays_bounded) {
  const uint64_t arguments[] = {INT32_MAX, 1};
  check("%n %5$s %", arguments, 0, 0, "%n %5$s %");
  check("%--++  00##-+d", arguments + 1, 1, 1, "+1");
  next = arguments;
  end = arguments + 2;
  Text out = {0};
  format_print(&out, "%*.99999999999999999999d",
               &(FormatArguments){NULL, next_argument, NULL, NULL});
  assert_int_equal(out.length, 4096);
  text_free(&out);
}

TEST(a_missing_argument_fails) { check("%d %d", (uint64_t[]){1}, 1, -1, NULL); }

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(conversions_are_as_in_c),
      cmocka_unit_test(a_hostile_format_writes_nowhere_and_stays_bounded),
      cmocka_unit_test(a_missing_argument_fails)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
