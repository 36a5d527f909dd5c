// A program's output and the expected one come in, and their first difference goes out.
#pragma once
#include "tool/course/pack.h"

typedef struct {
  size_t line;              // in the output, from 1; 0 if that ended too soon
  const char *got, *wanted; // the two lines; NULL for the one that is missing
} Difference;

// Both are plain text. Blank lines, the amount of space between words, the style of quotes and the
// lines that the case ignores make no difference, and numbers may be as far apart as it allows.
bool compare_outputs(Arena *arena, const LabCase *rules, const char *got, const char *wanted,
                     Difference *difference);
