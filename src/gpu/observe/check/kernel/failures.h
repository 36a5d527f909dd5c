// The toolchain's tests that failed in a launch (gpu/ir/check.h), and the files that word them.
#pragma once
#include "gpu/observe/check/kernel/words.h"

// One for each test in the source, however often it was inlined or unrolled.
typedef struct FailureSighting {
  Sighting seen;
  SourceLoc where;
  const Check *check;
  int64_t a, b; // of the earliest thread
} FailureSighting;

// Whether some index left the variable, so that what it read there means nothing.
bool overran_variable(const Inspection *inspection, const LocalVariable *variable);

// Each takes the sightings of its own kinds, which are in the order of the source.
void report_indices(Inspection *inspection);
void report_overflows(Inspection *inspection);
void report_skipped_barriers(Inspection *inspection);
void report_far_angles(Inspection *inspection);
void report_widths(Inspection *inspection);
