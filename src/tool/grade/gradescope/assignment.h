// What the instructor chose, on its way from `pack gradescope` to the container in assignment.json.
#pragma once
#include "base/process.h"
#include "channel/json.h"

#define ASSIGNMENT_FILE "assignment.json"

typedef struct {
  Strings labs;
  uint64_t seed;
  double timeout_seconds; // for each lab
  double total_seconds;   // the container's limit
  uint64_t memory_mb;     // the container's
  const char *visibility; // of the tests, in Gradescope's words
} Assignment;

const char *assignment_text(Arena *arena, const Assignment *assignment);
bool assignment_read(Arena *arena, const char *path, Assignment *assignment, Diag *diag);
