#include "tool/grade/gradescope/results.h"

#include "tool/grade/points.h"
#include "tool/grade/result.h"
#include "tool/report/report.h"

#define NO_VERDICT                                                                                 \
  "That is no verdict on your code. Submit again, and tell your instructor if it happens twice."

static bool write_document(const char *path, json_t *document, Diag *diag) {
  json_object_set_new(document, "output_format", json_string("text"));
  json_object_set_new(document, "stdout_visibility", json_string("hidden"));
  bool written = report_write_json(document, path, diag);
  json_decref(document);
  return written;
}

static json_t *test_of(Arena *arena, const Lab *lab, const json_t *result, size_t number,
                       const char *visibility) {
  return json_pack("{ss ss sf sf ss so ss ss}", "name", lab->name, "number",
                   arena_format(arena, "%zu", number), "score", json_number_at(result, "points"),
                   "max_score", lab->points, "status", result_passed(result) ? "passed" : "failed",
                   "output", json_text(json_string_at(result, "text")), "output_format", "text",
                   "visibility", visibility);
}

bool results_write(const char *path, const Lab *const *labs, const json_t *results,
                   const Assignment *assignment, double seconds, Diag *diag) {
  Arena arena = {0};
  json_t *tests = json_array();
  Strings ungraded = {0};
  double score = 0;
  size_t index = 0;
  const json_t *result = NULL;
  json_array_foreach(results, index, result) {
    json_array_append_new(tests,
                          test_of(&arena, labs[index], result, index + 1, assignment->visibility));
    score += json_number_at(result, "points");
    if (!result_is_graded(result)) strings_add(&arena, &ungraded, json_string_at(result, "name"));
  }
  const char *output = ungraded.count ? arena_format(&arena, "Not graded: %s. " NO_VERDICT,
                                                     strings_join(&arena, &ungraded, ", "))
                                      : "Graded by warplab, on its virtual GPU.";
  json_t *document = json_pack("{sf sI so ss so}", "score", points_round(score), "execution_time",
                               (json_int_t)ceil(seconds), "output", json_text(output), "visibility",
                               assignment->visibility, "tests", tests);
  arena_free(&arena);
  return write_document(path, document, diag);
}

bool results_write_failure(const char *path, const char *cause, Diag *diag) {
  Arena arena = {0};
  json_t *output = json_text(arena_format(&arena, "The autograder failed: %s\n" NO_VERDICT, cause));
  arena_free(&arena);
  return write_document(path, json_pack("{si so}", "score", 0, "output", output), diag);
}
