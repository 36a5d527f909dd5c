// What a grade depends on, besides the submission.
#pragma once
#include "channel/json.h"
#include "tool/course/attempt.h"

typedef struct {
  const Lab **labs; // at least one, all of one pack
  size_t lab_count;
  uint64_t seed;
  Gpu gpu;
  const Device *device;   // NULL for the pack's
  double timeout_seconds; // for each lab
  const Sandbox *sandbox; // or NULL
  // What follows is set by rules_settle.
  const char **digests; // for each lab, of its files and of the settings above
  const char *compiler; // its own words for its version; "" if it is missing
  const char *build;    // a digest of warplab's executable, library, headers and harness
} Rules;

void rules_settle(Arena *arena, Rules *rules);
// The lab's place among the rules', or SIZE_MAX.
size_t rules_find_lab(const Rules *rules, const char *name);
double rules_possible_points(const Rules *rules);
// {"warplab", "build", "compiler"}
json_t *rules_versions(const Rules *rules);
