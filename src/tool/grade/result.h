// One student's files for one lab come in, and a result goes out. docs/grading.md has its
// members.
#pragma once
#include "tool/grade/pick.h"
#include "tool/grade/rules.h"

enum { RESULT_FORMAT = 1 };

// `lab` counts the rules' labs from 0. Safe beside other threads that do the same.
json_t *result_reach(const Rules *rules, size_t lab, const Handin *handin, const Pick *pick);
// For a lab that nobody has handed in (with a `mistake`), or that has no grade (with NULL).
json_t *result_without_verdict(const Lab *lab, const char *mistake, const char *reason);

// A digest of the files, the lab and the settings.
const char *result_inputs(Arena *arena, const Rules *rules, size_t lab, const Pick *pick);

// The points that the judge gave, and whether someone has typed others over them.
double result_earned(const json_t *result);
bool result_was_edited(const json_t *result);
// Whether it is for a file of an earlier download, which this one does not replace: a resubmission
// may hold only the labs that have changed.
bool result_outlasts(const json_t *result, const Pick *pick);

// If not, the cause lies with this machine or the pack, and never with the student.
static inline bool result_is_graded(const json_t *result) {
  return json_is_true(json_object_get(result, "graded"));
}
static inline bool result_passed(const json_t *result) {
  return json_is_true(json_object_get(result, "passed"));
}
