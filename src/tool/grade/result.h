// One student's files for one lab come in, and a result goes out. docs/grading.md has its members.
#pragma once
#include "tool/grade/pick.h"
#include "tool/grade/rules.h"

enum { RESULT_FORMAT = 1 };

// `lab` counts the rules' labs from 0. Safe beside other threads that do the same.
json_t *result_reach(const Rules *rules, size_t lab, const Handin *handin, const Pick *pick);
// For a lab that nobody has handed in (with a `mistake`), or that has no grade (with NULL).
json_t *result_without_verdict(const Lab *lab, const char *mistake, const char *reason);

// Whether a compiler or a program that writes there is bound to fail.
bool result_disk_is_full(const char *folder);

// A digest of the files, the lab and the settings.
const char *result_inputs(Arena *arena, const Rules *rules, size_t lab, const Pick *pick);

// If not, the cause lies with this machine or the pack, and never with the student.
static inline bool result_is_graded(const json_t *result) {
  return json_is_true(json_object_get(result, "graded"));
}
static inline bool result_passed(const json_t *result) {
  return json_is_true(json_object_get(result, "passed"));
}
