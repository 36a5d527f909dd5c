// The class of page/grade.css that colours a result or a group of cases.
#pragma once
#include "grade/result.h"

static inline const char *tone_of(const json_t *result) {
  if (result_passed(result)) return "passed";
  if (!json_is_number(json_object_get(result, "points"))) return "ungraded";
  return json_number_at(result, "points") > 0 ? "partly" : "failed";
}
