#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "base/alloc.h"
#include "tool/grade/names.h"

typedef struct {
  const char *name;
  bool is_folder;
  SubmissionName expected;
} Case;

static const Case cases[] = {
    {"leeann_815_9021_vector_add.cu",
     false,
     {PLATFORM_CANVAS, "leeann", "815", "vector_add.cu", 9021, false}},
    {"leeann_LATE_815_9021_a-1.cu",
     false,
     {PLATFORM_CANVAS, "leeann", "815", "a-1.cu", 9021, true}},
    {"leeann_late_815_9021_a.cu", false, {PLATFORM_CANVAS, "leeann", "815", "a.cu", 9021, true}},
    {"slate_815_9021_late_a.cu",
     false,
     {PLATFORM_CANVAS, "slate", "815", "late_a.cu", 9021, false}},
    {"de_la_peña2_815_9021_a.cu",
     false,
     {PLATFORM_CANVAS, "de_la_peña2", "815", "a.cu", 9021, false}},
    {"team_2_815_9021_a.zip", false, {PLATFORM_CANVAS, "team_2", "815", "a.zip", 9021, false}},
    {"user_007_815_9021_a.zip", false, {PLATFORM_CANVAS, "user_007", "815", "a.zip", 9021, false}},
    {"user_300_815_9021_a.cu", false, {PLATFORM_CANVAS, "user_300", "815", "a.cu", 9021, false}},
    {"team_2_LATE_815_9021_a.zip", false, {PLATFORM_CANVAS, "team_2", "815", "a.zip", 9021, true}},
    {"ann_815_9021_2024_report.pdf",
     false,
     {PLATFORM_CANVAS, "ann", "815", "2024_report.pdf", 9021, false}},
    {"ann_15_21_04_a.cu", false, {PLATFORM_CANVAS, "ann", "15", "04_a.cu", 21, false}},
    {"ann_815_text.html", false, {PLATFORM_CANVAS, "ann", "815", "text.html", 0, false}},
    {"anon_x7Kq2_9021_a.cu",
     false,
     {PLATFORM_ANONYMOUS, "anon_x7Kq2", "x7Kq2", "a.cu", 9021, false}},
    {"LATE_anon_12345_9021_a.cu",
     false,
     {PLATFORM_ANONYMOUS, "anon_12345", "12345", "a.cu", 9021, true}},
    {"Ann Lee_47_assignsubmission_file", true, {PLATFORM_MOODLE, "Ann Lee", "47", "", 0, false}},
    {"Ann Lee_47_assignsubmission_file_", true, {PLATFORM_MOODLE, "Ann Lee", "47", "", 0, false}},
    {"Ann Lee_47_assignsubmission", true, {PLATFORM_MOODLE, "Ann Lee", "47", "", 0, false}},
    {"A_1_2_47_assignsubmission_file_file_a.cu",
     false,
     {PLATFORM_MOODLE, "A_1_2", "47", "file_a.cu", 0, false}},
    {"Ann_47_assignsubmission_a.cu", false, {PLATFORM_MOODLE, "Ann", "47", "a.cu", 0, false}},
    {"ann_2024_01_final", true, {PLATFORM_NONE, "ann_2024_01_final", "", "", 0, false}},
    {"ann.TAR.gz", false, {PLATFORM_NONE, "ann", "", "ann.TAR.gz", 0, false}},
    {"_assignsubmission",
     false,
     {PLATFORM_NONE, "_assignsubmission", "", "_assignsubmission", 0, false}},
    {"", false, {PLATFORM_NONE, "", "", "", 0, false}},
};

static void each_form_is_parsed(void **state) {
  (void)state;
  Arena arena = {0};
  for (const Case *one = cases; one < cases + COUNT_OF(cases); one++) {
    SubmissionName parsed = name_parse(&arena, one->name, one->is_folder);
    assert_string_equal(parsed.student, one->expected.student);
    assert_string_equal(parsed.id, one->expected.id);
    assert_string_equal(parsed.original, one->expected.original);
    assert_int_equal(parsed.platform, one->expected.platform);
    assert_int_equal(parsed.upload, one->expected.upload);
    assert_int_equal(parsed.is_late, one->expected.is_late);
  }
  arena_free(&arena);
}

// Each piece has a heap block of its own size, so the sanitizers see a read past either end.
static void every_piece_of_a_name_is_safe(void **state) {
  (void)state;
  for (const Case *one = cases; one < cases + COUNT_OF(cases); one++) {
    Arena arena = {0};
    for (const char *start = one->name; *start; start++) {
      for (size_t length = 0; length <= strlen(start); length++) {
        char *piece = strndup(start, length);
        uint64_t version = 0;
        SubmissionName parsed = name_parse(&arena, piece, one->is_folder);
        assert_non_null(strstr(piece, parsed.student));
        assert_non_null(strstr(piece, parsed.original));
        assert_true(name_matches(piece, name_without_version(&arena, piece, &version), &version));
        free(piece);
      }
    }
    arena_free(&arena);
  }
}

static void resubmissions_match_and_other_files_do_not(void **state) {
  (void)state;
  static const struct {
    const char *name;
    uint64_t version;
  } matching[] = {{"Vector_Add.CU", 0},
                  {"vector add.cu", 0},
                  {"vector-add-12.cu", 12},
                  {"vector_add (2).cu", 2},
                  {"vector_add(1)-3.cu", 4},
                  {"vector_add-3f2a9c1e-7b4d-4e0a-9c55-0d1f6e2b8a77.cu", 8},
                  {"vector_add (1)-3f2a9c1e-7b4d-4e0a-9c55-001234567890.cu", 9}};
  static const char *const others[] = {"vector_add2.cu",    "vector_add.1.cu",   "my_vector_add.cu",
                                       "vector_add.cu.bak", "vector_add-old.cu", "vector_add-.cu",
                                       "vector_add"};
  uint64_t version = 0;
  for (size_t i = 0; i < COUNT_OF(matching); i++) {
    assert_true(name_matches(matching[i].name, "vector_add.cu", &version));
    assert_int_equal(version, matching[i].version);
  }
  for (size_t i = 0; i < COUNT_OF(others); i++)
    assert_false(name_matches(others[i], "vector_add.cu", &version));
  assert_true(name_matches("lab-2-1.cu", "lab_2.cu", &version));
  assert_int_equal(version, 1);
}

static void litter_and_escapes_are_known(void **state) {
  (void)state;
  assert_true(name_is_litter("a/__MACOSX/b.cu") && name_is_litter("a/._b.cu") &&
              name_is_litter(".git/x"));
  assert_false(name_is_litter("a.b/c.cu") || name_is_litter("a/../c.cu"));
  assert_true(name_escapes("/a") && name_escapes("a/../../b") && name_escapes("..") &&
              name_escapes("C:/a"));
  assert_false(name_escapes("a..b/c") || name_escapes("..a") || name_escapes(""));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_form_is_parsed),
      cmocka_unit_test(every_piece_of_a_name_is_safe),
      cmocka_unit_test(resubmissions_match_and_other_files_do_not),
      cmocka_unit_test(litter_and_escapes_are_known),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
