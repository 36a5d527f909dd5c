// What the platforms and the overrides say of a submission's time comes in, and its lateness and
// what that costs go out.
#pragma once
#include "tool/grade/match.h"

typedef struct {
  const char *due, *penalty; // as the instructor wrote them, or NULL
} LatePolicy;

typedef struct {
  bool is_late;
  int64_t seconds;   // 0 if it is not known by how much
  double cost;       // in points
  const char *doubt; // for the instructor, or NULL
} Lateness;

bool late_check_policy(LatePolicy policy, Diag *diag);
bool late_is_extension(const char *text);
// When it was submitted, as written; or "".
const char *late_time_of(const Entry *entry);
// Whether the overrides or the worksheet give them more time.
bool late_has_extension(const Entry *entry);
// `entry` has a submission, and the policy was checked. `possible` are the points of all labs.
Lateness late_assess(Arena *arena, LatePolicy policy, const Entry *entry, double possible);
