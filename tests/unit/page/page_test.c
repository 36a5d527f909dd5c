// The escaping that all pages share, and the limit on a page's size.
#include "unit.h"

#include <string.h>

#include "base/file.h"
#include "tool/page/html.h"
#include "tool/page/page.h"

static void text_stays_text(void **state) {
  (void)state;
  Text out = {0};
  html_wrap(&out, "<p>", "<a b='\"&\">caf\xe9 caf\xc3\xa9", "</p>");
  assert_string_equal(out.bytes, "<p>&#60;a b=&#39;&#34;&#38;&#34;&#62;caf\u00e9 caf\u00e9</p>");
  text_free(&out);
}

static void json_cannot_end_its_script(void **state) {
  (void)state;
  Text out = {0};
  json_t *value = json_pack("{s[ss]}", "</script>", "<!--", "\\<<");
  html_json(&out, value);
  json_t *read = json_loads(out.bytes, 0, NULL);
  assert_null(strchr(out.bytes, '<'));
  assert_true(json_equal(read, value));
  json_decref(read);
  json_decref(value);
  text_free(&out);
}

// Each of these characters takes six bytes in a page.
static char *costly(Arena *arena, size_t length) {
  return memset(arena_alloc(arena, length + 1), '<', length);
}

static Report flooded_report(const char *file) {
  Report report = {.run.gpu = "virtual"};
  Arena *arena = &report.arena;
  report.run.build_messages = costly(arena, 100000);
  const char *name = costly(arena, 20), *words = costly(arena, 200);
  Advice *advice = arena_copy(arena, &(Advice){.message = words}, sizeof(Advice));
  for (uint32_t i = 1; i <= 2000; i++) {
    SourceLoc where = {file, i, 1};
    Finding finding = {.only_warns = i < 2000,
                       .kernel = name,
                       .locations = {{where, .label = words}},
                       .location_count = 1};
    LIST_PUSH(arena, &report.findings, finding);
    KernelReport kernel = {name, .estimated_ms = i, .is_profiled = true, .profile.where = where};
    for (int k = 0; k < 8; k++)
      LIST_PUSH(arena, &kernel.lines,
                (LineReport){.profile.where = where, .advice = {advice, 1, 0}});
    LIST_PUSH(arena, &report.kernels, kernel);
    LIST_PUSH(arena, &report.launches, (LaunchRecord){name, .grid = {i, 1, 1}});
    LIST_PUSH(arena, &report.timeline, (WorkRecord){.kernel = words});
  }
  report.unsupported = report.interrupted = report.findings;
  return report;
}

static void every_list_full_is_under_two_megabytes(void **state) {
  (void)state;
  Arena arena = {0};
  Text source = {0}, page = {0};
  const char *folder = folder_make_temporary(&arena, NULL, "page-test", NULL);
  const char *file = path_join(&arena, folder, "a.cu");
  for (int i = 0; i < 2000; i++) text_format(&source, "%s\n", costly(&arena, 2000));
  assert_true(file_write(file, source.bytes, source.length, NULL));
  Report report = flooded_report(file);
  page_render(&page, &(PageRequest){.report = &report,
                                    .title = costly(&arena, 100000),
                                    .ending = costly(&arena, 100000)});
  assert_in_range(page.length, 1700000, 2000000);

  const char *start = strstr(page.bytes, "id='data'>") + strlen("id='data'>");
  json_t *data = json_loads(start, JSON_DISABLE_EOF_CHECK, NULL);
  assert_string_equal(
      json_string_at(json_array_get(json_object_get(data, "findings"), 0), "severity"), "error");
  assert_int_equal(
      json_number_at(json_array_get(json_object_get(data, "kernels"), 0), "estimated_ms"), 2000);
  assert_int_equal(json_integer_at(json_object_get(data, "totals"), "kernels"), 2000);
  json_decref(data);
  report_free(&report);
  folder_remove(folder);
  text_free(&source);
  text_free(&page);
  arena_free(&arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(text_stays_text),
                                     cmocka_unit_test(json_cannot_end_its_script),
                                     cmocka_unit_test(every_list_full_is_under_two_megabytes)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
