// What the instructor chose, on its way from `pack gradescope` to the container in assignment.json.
#pragma once
#include "base/process.h"
#include "channel/json.h"

#define ASSIGNMENT_FILE "assignment.json"

// Gradescope's usual container has half a CPU, so that all takes this many times as long.
enum { ASSIGNMENT_SLOWDOWN = 2 };

typedef struct {
  Strings labs;
  uint64_t seed;
  bool draws_seed;        // for each submission, in place of the one above
  double timeout_seconds; // for each lab, on a whole CPU
  double total_seconds;   // the container's limit
  uint64_t memory_mb;     // the container's
  const char *visibility; // of the tests, in Gradescope's words
} Assignment;

const char *assignment_text(Arena *arena, const Assignment *assignment);
bool assignment_read(Arena *arena, const char *path, Assignment *assignment, Diag *diag);
