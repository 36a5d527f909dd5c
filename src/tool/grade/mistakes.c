// Records come in, and the class's mistakes go out, ranked by how many students made each.
#include "tool/course/verdict.h"
#include "tool/grade/outputs.h"
#include "tool/grade/result.h"

enum { NAMED_STUDENTS = 5 };

static json_t *find_or_add(Mistakes *mistakes, const json_t *result) {
  const char *key = json_string_at(result, "mistake");
  if (!mistakes->by_key) mistakes->by_key = json_object();
  if (!json_object_get(mistakes->by_key, key))
    json_object_set_new(mistakes->by_key, key,
                        json_pack("{ss ss si s{} s[]}", "mistake", key, "title",
                                  verdict_mistake_title(key), "students", 0, "labs", "examples"));
  return json_object_get(mistakes->by_key, key);
}

void mistakes_count(Mistakes *mistakes, const json_t *record) {
  if (!json_is_true(json_object_get(record, "submitted"))) return;
  json_t *seen = json_object(), *result = NULL;
  size_t index = 0;
  json_array_foreach(json_object_get(record, "labs"), index, result) {
    const char *key = json_string_at(result, "mistake");
    if (!key) continue;
    json_t *mistake = find_or_add(mistakes, result),
           *examples = json_object_get(mistake, "examples");
    json_add_to(json_object_get(mistake, "labs"), json_string_at(result, "name"), 1);
    if (json_object_get(seen, key)) continue;
    json_object_set_new(seen, key, json_true());
    json_add_to(mistake, "students", 1);
    if (json_array_size(examples) < NAMED_STUDENTS)
      json_array_append_new(examples, json_pack("{sO sO sO sO}", "student",
                                                json_object_get(record, "student"), "page",
                                                json_object_get(record, "page"), "lab",
                                                json_object_get(result, "name"), "reason",
                                                json_object_get(result, "reason")));
  }
  json_decref(seen);
}

static bool ranks_before(const json_t *a, const json_t *b) {
  json_int_t more = json_integer_at(a, "students") - json_integer_at(b, "students");
  return more ? more > 0 : strcmp(json_string_at(a, "mistake"), json_string_at(b, "mistake")) < 0;
}

json_t *mistakes_rank(Mistakes *mistakes) {
  json_t *ranked = json_array(), *mistake = NULL;
  const char *key = NULL;
  json_object_foreach(mistakes->by_key, key, mistake) {
    size_t place = json_array_size(ranked);
    while (place && ranks_before(mistake, json_array_get(ranked, place - 1))) place--;
    json_array_insert(ranked, place, mistake);
  }
  json_decref(mistakes->by_key);
  mistakes->by_key = NULL;
  return ranked;
}
