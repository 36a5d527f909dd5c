#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "base/alloc.h"
#include "tool/standin/flags.h"

static Arena arena;
static Diag diag;

static char *read_options(Arena *into, const char *path, size_t *length, Diag *why) {
  (void)length;
  if (!strcmp(path, "loop")) return arena_format(into, "@loop");
  if (!strcmp(path, "flags")) return arena_format(into, "\xef\xbb\xbf-I \"my folder\"\r\n-c\r\n");
  diag_error(why, "cannot read %s", path);
  return NULL;
}

static bool try_parse(Driver driver, const char *line, CompilerCall *call) {
  Strings words = {0};
  strings_split_words(&arena, &words, line, "");
  return flags_parse(&arena, driver, words.items, read_options, call, &diag);
}

static CompilerCall parse(Driver driver, const char *line) {
  CompilerCall call;
  if (!try_parse(driver, line, &call)) fail_msg("%s: %s", line, diag.message);
  return call;
}

static const char *joined(Strings list) {
  const char *text = "";
  for (size_t i = 0; i < list.count; i++)
    text = arena_format(&arena, "%s[%s]", text, list.items[i]);
  return text;
}

static const char *items(CompilerCall call) {
  const char *text = "";
  for (size_t i = 0; i < call.item_count; i++)
    text = arena_format(&arena, "%s[%c %s]", text, "gxcof"[call.items[i].kind], call.items[i].text);
  return text;
}

static void a_value_has_many_spellings(void **state) {
  (void)state;
  const char *const spellings[] = {"-Ia -Ib",
                                   "-I a -I=b",
                                   "-Ia,b",
                                   "--include-path a,b",
                                   "--include-path=a -I b",
                                   "-Xcompiler -Ia,-I,b",
                                   "--compiler-options '-Ia -Ib'",
                                   "-Xcompiler ',\"-Ia\",\"-Ib\"'"};
  for (size_t i = 0; i < COUNT_OF(spellings); i++)
    assert_string_equal(joined(parse(DRIVER_NVCC, spellings[i]).source_flags), "[-Ia][-Ib]");
}

static void only_nvcc_parts_macros_at_commas(void **state) {
  (void)state;
  CompilerCall call = parse(DRIVER_NVCC, "-DA=1,B '-DF(x,y)=\"a,b\"' '-DL=1\\,2'");
  assert_string_equal(joined(call.source_flags), "[-DA=1][-DB][-DF(x,y)=\"a,b\"][-DL=1,2]");
  assert_string_equal(joined(parse(DRIVER_HIPCC, "-DL=1,2").source_flags), "[-DL=1,2]");
}

static void a_whole_name_wins_over_a_joined_value(void **state) {
  (void)state;
  CompilerCall call = parse(DRIVER_NVCC, "-lineinfo -lib -lm -odir out -ldir x -t4 -lto -ldl");
  assert_string_equal(items(call), "[f -lm][f -ldl]");
  assert_int_equal(call.phase, PHASE_ARCHIVE);
  assert_string_equal(call.output_folder, "out");
  assert_null(call.output);
}

static void the_driver_and_x_choose_the_language(void **state) {
  (void)state;
  assert_string_equal(items(parse(DRIVER_NVCC, "a.cu b.cpp c.c d.h e.o")),
                      "[g a.cu][x b.cpp][c c.c][o e.o]");
  assert_string_equal(items(parse(DRIVER_NVCC, "a.cpp -x cu b.c c.o")), "[g a.cpp][g b.c][o c.o]");
  assert_string_equal(items(parse(DRIVER_HIPCC, "a.cpp b.c -xhip c.c -x none d.c")),
                      "[g a.cpp][c b.c][g c.c][c d.c]");
}

static void linker_flags_keep_their_order(void **state) {
  (void)state;
  assert_string_equal(
      items(parse(DRIVER_NVCC, "-Xlinker=-rpath,x a.o -Xcompiler -Wl,-z,now -Wl,-O1 -L y")),
      "[f -Xlinker][f -rpath][f -Xlinker][f x][o a.o][f -Wl,-z,now][f -Wl,-O1][f -Ly]");
}

static void werror_has_a_value_only_for_nvccs_kinds(void **state) {
  (void)state;
  assert_string_equal(items(parse(DRIVER_NVCC, "-Werror all-warnings a.cu")), "[g a.cu]");
  assert_string_equal(items(parse(DRIVER_HIPCC, "-Werror a.cu -O b.cu")), "[g a.cu][g b.cu]");
}

static void options_files_are_read_in_place(void **state) {
  (void)state;
  CompilerCall call = parse(DRIVER_NVCC, "-Ia -optf flags -Iz");
  assert_string_equal(joined(call.source_flags), "[-Ia][-Imy folder][-Iz]");
  assert_int_equal(call.phase, PHASE_COMPILE);
}

static void mistakes_are_named(void **state) {
  (void)state;
  const char *const cases[][2] = {{"-o", "-o needs a value"},
                                  {"-fbogus", "unknown option '-fbogus'"},
                                  {"-trigraphs", "unknown option '-trigraphs'"},
                                  {"-openmp", "unknown option '-openmp'"},
                                  {"-rdc=yes", "true or false"},
                                  {"-arch a.cu", "no GPU architecture"},
                                  {"-m32", "64-bit"},
                                  {"-c=1", "takes no value"},
                                  {"-x fortran", "not 'fortran'"},
                                  {"@loop", "name itself"},
                                  {"-optf gone", "cannot read gone"}};
  CompilerCall call;
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_false(try_parse(DRIVER_NVCC, cases[i][0], &call));
    if (!strstr(diag.message, cases[i][1])) fail_msg("%s: %s", cases[i][0], diag.message);
  }
  call = parse(DRIVER_NVCC, "-fbogus -forward-unknown-to-host-compiler");
  assert_string_equal(joined(call.host_flags), "[-fbogus]");
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_value_has_many_spellings),
                                     cmocka_unit_test(only_nvcc_parts_macros_at_commas),
                                     cmocka_unit_test(a_whole_name_wins_over_a_joined_value),
                                     cmocka_unit_test(the_driver_and_x_choose_the_language),
                                     cmocka_unit_test(linker_flags_keep_their_order),
                                     cmocka_unit_test(werror_has_a_value_only_for_nvccs_kinds),
                                     cmocka_unit_test(options_files_are_read_in_place),
                                     cmocka_unit_test(mistakes_are_named)};
  int failed = cmocka_run_group_tests(tests, NULL, NULL);
  arena_free(&arena);
  return failed;
}
