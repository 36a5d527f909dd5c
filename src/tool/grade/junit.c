// A record comes in, and goes out as a JUnit suite with a test for each lab.
#include "base/utf8.h"
#include "tool/grade/outputs.h"
#include "tool/grade/result.h"
#include "tool/page/html.h"

// XML has no way to write most control characters, and a student's program may print any.
static void xml_wrap(Text *out, const char *before, const char *text, const char *after) {
  Text legal = {0};
  for (const char *end = text ? text + strlen(text) : NULL; text != end;) {
    uint32_t c = utf8_next(&text, end);
    bool is_legal = c == '\n' || c == '\t' || (c >= ' ' && c != 0xfffe && c != 0xffff);
    utf8_append(&legal, is_legal ? c : 0xfffd);
  }
  html_wrap(out, before, text_string(&legal), after);
  text_free(&legal);
}

static void add_case(Text *out, const json_t *record, const json_t *result) {
  xml_wrap(out, "    <testcase classname=\"", json_string_at(record, "student"), "\"");
  xml_wrap(out, " name=\"", json_string_at(result, "name"),
           result_passed(result) ? "\"/>\n" : "\">\n");
  if (result_passed(result)) return;
  bool is_graded = result_is_graded(result);
  xml_wrap(out, is_graded ? "      <failure type=\"" : "      <error type=\"",
           is_graded ? json_string_at(result, "mistake") : "not-graded", "\"");
  xml_wrap(out, " message=\"", json_string_at(result, "reason"), "\">");
  xml_wrap(out, "", json_string_at(result, "text"), is_graded ? "</failure>\n" : "</error>\n");
  text_format(out, "    </testcase>\n");
}

void junit_add_suite(Text *out, const json_t *record) {
  const json_t *results = json_object_get(record, "labs"), *result = NULL;
  size_t index = 0, failures = 0, errors = 0;
  json_array_foreach(results, index, result) {
    errors += !result_is_graded(result);
    failures += result_is_graded(result) && !result_passed(result);
  }
  xml_wrap(out, "  <testsuite name=\"", json_string_at(record, "student"), "");
  if (*json_string_at(record, "id")) xml_wrap(out, " (", json_string_at(record, "id"), ")");
  text_format(out, "\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n", json_array_size(results),
              failures, errors);
  json_array_foreach(results, index, result) add_case(out, record, result);
  text_format(out, "  </testsuite>\n");
}
