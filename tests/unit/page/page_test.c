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

static json_t *flooded_document(Arena *arena, const char *file) {
  static const char *const lists[] = {"findings", "unsupported", "interrupted",
                                      "kernels",  "launches",    "timeline"};
  json_t *document = json_pack("{ss}", "build_messages", costly(arena, 100000));
  for (size_t l = 0; l < sizeof lists / sizeof *lists; l++) {
    json_t *list = json_array();
    for (int i = 1; i <= 2000; i++) {
      json_t *place = json_pack("{ss si si s[s]}", "file", file, "line", i, "column", 1, "advice",
                                costly(arena, 200));
      json_array_append_new(
          list, json_pack("{ss ss s[iii] s[iii] sf s[O] s[OOOOOOOo]}", "severity",
                          i < 2000 ? "warning" : "error", "kernel", costly(arena, 20), "grid", i, 1,
                          1, "block", 1, 1, 1, "estimated_ms", 1.0 * i, "locations", place, "lines",
                          place, place, place, place, place, place, place, place));
    }
    json_object_set_new(document, lists[l], list);
  }
  return document;
}

static void every_list_full_is_under_two_megabytes(void **state) {
  (void)state;
  Arena arena = {0};
  Text source = {0}, page = {0};
  const char *folder = folder_make_temporary(&arena, NULL, "page-test", NULL);
  const char *file = path_join(&arena, folder, "a.cu");
  for (int i = 0; i < 2000; i++) text_format(&source, "%s\n", costly(&arena, 2000));
  assert_true(file_write(file, source.bytes, source.length, NULL));
  json_t *document = flooded_document(&arena, file);
  page_render(&page, &(PageRequest){.document = document,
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
  json_decref(document);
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
