#include "unit.h"

#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"
#include "channel/finding_text.h"
#include "channel/span.h"

static Arena arena;

static void write_source(const char *name, const char *text) {
  assert_true(file_write(name, text, strlen(text), NULL));
}

static void assert_renders(Finding finding, bool colour, const char *expected) {
  Text text = {0};
  finding_render(&text, &finding, colour);
  assert_string_equal(text_string(&text), expected);
  text_free(&text);
}

static Finding at(const char *file, uint32_t line, uint32_t column) {
  return (Finding){.kind = FINDING_RACE,
                   .message = "m",
                   .locations = {{.source = {file, line, column}, .label = "here"}},
                   .location_count = 1};
}

TEST(a_race_shows_both_ends) {
  write_source("shift.cu", "\n\n\n\n\n\n  tile[t] = in[t];\n  out[t] = tile[t + 1];\n");
  Finding race = {.kind = FINDING_RACE,
                  .message = "`tile` is written and read with no barrier in between",
                  .help = "call `__syncthreads()` between the write and the read",
                  .locations = {{.source = {"shift.cu", 8, 12},
                                 .label = "thread 31 (warp 0) may read it before that write"},
                                {.source = {"shift.cu", 7, 11},
                                 .label = "thread 32 (warp 1) writes byte offset 128"}},
                  .location_count = 2,
                  .notes = {"shown for block (0,0,0); the same two lines race in 15 more blocks"},
                  .note_count = 1};
  assert_renders(race, false,
                 "error[race]: `tile` is written and read with no barrier in between\n"
                 " --> shift.cu:8:12\n"
                 "7 |   tile[t] = in[t];\n"
                 "  |   ------- thread 32 (warp 1) writes byte offset 128\n"
                 "8 |   out[t] = tile[t + 1];\n"
                 "  |            ^^^^^^^^^^^ thread 31 (warp 0) may read it before that write\n"
                 "  = note: shown for block (0,0,0); the same two lines race in 15 more blocks\n"
                 "  = help: call `__syncthreads()` between the write and the read\n");
}

TEST(places_can_be_far_apart_on_one_line_or_in_other_files) {
  write_source("a.cu", "  take(&p); // why\n\n\n\n\n\n\n\n\np[i] = p[j];");
  write_source("b.h", "give(p);\n");
  Finding finding = {.kind = FINDING_LEAK,
                     .message = "m",
                     .kernel = "k",
                     .count = 3,
                     .locations = {{.source = {"a.cu", 10, 6}, .label = "write"},
                                   {.source = {"b.h", 1, 0}, .label = "freed"},
                                   {.source = {"a.cu", 10, 8}, .label = "read"},
                                   {.source = {"a.cu", 1, 0}, .label = "made"},
                                   {.source = {"gone.cu", 4, 2}, .label = "lost"}},
                     .location_count = 5,
                     .help = "one\ntwo"};
  assert_renders(finding, false,
                 "warning[leak]: m\n"
                 "  --> a.cu:10:6\n"
                 " 1 |   take(&p); // why\n"
                 "   |   --------- made\n"
                 "...\n"
                 "10 | p[i] = p[j];\n"
                 "   | ^^^^ write\n"
                 "   |        ---- read\n"
                 "  ::: b.h:1\n"
                 " 1 | give(p);\n"
                 "   | -------- freed\n"
                 "  ::: gone.cu:4:2: lost\n"
                 "   = note: seen 3 times, in kernel `k`\n"
                 "   = help: one\n"
                 "           two\n");
}

TEST(the_underline_stays_under_its_expression_in_any_encoding) {
  static const struct {
    const char *source, *shown;
    uint32_t column;
    int indent;
  } cases[] = {
      {"\n\t\tf(a[i]);\n", "        f(a[i]);", 5, 10},
      {"\r\nf(a[i]);\r\n", "f(a[i]);", 3, 2},
      {"\rf(a[i]);\r", "f(a[i]);", 3, 2},
      {"\n/*é*/a[i];", "/*é*/a[i];", 7, 5},
      {"\n/*\xe9*/a[i];", "/*é*/a[i];", 6, 5},
      {"\n/*数*/a[i];", "/*数*/a[i];", 8, 6},
      {"\n/*\033[2J*/a[i];", "/*\uFFFD[2J*/a[i];", 9, 8},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    write_source("a.cu", cases[i].source);
    assert_renders(at("a.cu", 2, cases[i].column), false,
                   arena_format(&arena,
                                "error[race]: m\n --> a.cu:2:%u\n2 | %s\n  | %*s^^^^ here\n",
                                cases[i].column, cases[i].shown, cases[i].indent, ""));
  }
}

TEST(a_file_with_a_latin_1_name_is_still_read) {
  write_source("\xe9.cu", "x;");
  assert_renders(at("\xe9.cu", 1, 1), false, "error[race]: m\n --> é.cu:1:1\n1 | x;\n  | ^ here\n");
}

TEST(at_one_expression_the_primary_label_comes_last) {
  write_source("a.cu", "n++;");
  Finding finding = at("a.cu", 1, 2);
  finding.locations[finding.location_count++] =
      (Location){.source = {"a.cu", 1, 2}, .label = "first"};
  assert_renders(finding, false,
                 "error[race]: m\n --> a.cu:1:2\n1 | n++;\n  | - first\n  | ^ here\n");
}

TEST(a_nul_in_the_source_is_a_blank) {
  assert_true(file_write("a.cu", "\0\nx\0;", 5, NULL));
  assert_renders(at("a.cu", 2, 1), false, "error[race]: m\n --> a.cu:2:1\n2 | x ;\n  | ^ here\n");
}

TEST(a_line_that_is_gone_leaves_its_label) {
  write_source("a.cu", "x;\n");
  assert_renders(at("a.cu", 9, 1), false, "error[race]: m\n --> a.cu:9:1\n ::: a.cu:9:1: here\n");
}

TEST(a_long_line_is_cut_around_the_place) {
  write_source("a.cu", arena_format(&arena, "%500s%-500s", "", "a[i]"));
  assert_renders(
      at("a.cu", 1, 501), false,
      arena_format(&arena,
                   "error[race]: m\n --> a.cu:1:501\n1 | ...%40s%-80s...\n  | %43s^^^^ here\n", "",
                   "a[i]", ""));
}

TEST(only_our_own_escapes_reach_the_terminal) {
  assert_renders((Finding){.kind = FINDING_RACE, .message = "\033[2J"}, true,
                 "\033[1;31merror[race]\033[0;1m: \uFFFD[2J\033[0m\n");
}

TEST(the_expression_is_found_from_its_column) {
  // The line up to the column, the rest, and what is underlined.
  static const char *const cases[][3] = {
      {"x = ", "a[b[i] + 1][j] * 2;", "a[b[i] + 1][j]"},
      {"if(i<n)c[i] ", "= 1;", "c[i]"},
      {"  bins[b]", "++;", "bins[b]"},
      {"  ", "++bins[b];", "++bins[b]"},
      {"  *count ", "<<= 1;", "*count"},
      {"  x = p[i].", "mass + 1;", "p[i].mass"},
      {"  p->next->value ", "+= 1;", "p->next->value"},
      {"v = ", "*reinterpret_cast<const float4*>(m + r);",
       "*reinterpret_cast<const float4*>(m + r)"},
      {"  reinterpret_cast<int4 *>(p)[i] ", "= v;", "reinterpret_cast<int4 *>(p)[i]"},
      {"  *(float4 *)&a[i] ", "= v;", "*(float4 *)&a[i]"},
      {"v = ", "*(float4 *)&a[i];", "*(float4 *)&a[i]"},
      {"  ", "printf(\")\", x); y;", "printf(\")\", x)"},
      {"  ", "k<<<n / 2, 64>>>(p);", "k<<<n / 2, 64>>>(p)"},
      {"  ", "atomicAdd(&a[i],", "atomicAdd(&a[i],"},
      {"if (a ", "<= b)", "<="},
      {"  int x ", "", "int x"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    const char *line = arena_format(&arena, "%s%s", cases[i][0], cases[i][1]);
    Span span = span_at(line, strlen(cases[i][0]) + 1);
    assert_string_equal(arena_string(&arena, line + span.start, span.end - span.start),
                        cases[i][2]);
    for (size_t column = 0; column < strlen(line) + 3; column++) {
      span = span_at(line, column);
      assert_true(span.start < span.end && span.end <= strlen(line));
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_race_shows_both_ends),
      cmocka_unit_test(places_can_be_far_apart_on_one_line_or_in_other_files),
      cmocka_unit_test(the_underline_stays_under_its_expression_in_any_encoding),
      cmocka_unit_test(a_file_with_a_latin_1_name_is_still_read),
      cmocka_unit_test(at_one_expression_the_primary_label_comes_last),
      cmocka_unit_test(a_nul_in_the_source_is_a_blank),
      cmocka_unit_test(a_line_that_is_gone_leaves_its_label),
      cmocka_unit_test(a_long_line_is_cut_around_the_place),
      cmocka_unit_test(only_our_own_escapes_reach_the_terminal),
      cmocka_unit_test(the_expression_is_found_from_its_column),
  };
  const char *folder = folder_make_temporary(&arena, NULL, "warplab-test", NULL);
  if (!folder || chdir(folder) != 0) return 1;
  int failures = cmocka_run_group_tests(tests, NULL, NULL);
  folder_remove(folder);
  return failures;
}
