// A row of the gradebook comes in, and its stored result for each lab goes out: for today's files
// if it is in today's download, and else as it was kept.
#pragma once
#include "tool/grade/grading.h"

typedef struct {
  const Grading *grading;
  Zip download;
  // Results that today's download cannot vouch for: they were reached under other settings or from
  // another version of the lab, or by a release whose digests were of another kind.
  size_t outdated, unverified;
} Collector;

// Fills the record's "labs" and "notes". Adds to `doubts` what the instructor should know.
bool collect_stored_results(Arena *arena, Collector *collector, const Entry *entry, json_t *record,
                            Strings *doubts, Diag *diag);
