// A source comes in, and its leading lines go out: the #includes of the system's headers at its
// top, and the #defines between them. They stay the same from edit to edit, so they can be
// precompiled.
#pragma once
#include "base/strings.h"

typedef struct {
  Strings lines;   // without comments, and each #include with angle brackets
  Strings places;  // where each stands, as "a.cu:3:"
  size_t bytes;    // of the source, up to the end of the last
  bool names_cccl; // one is a header of Thrust, CUB or libcu++
} LeadingLines;

// A header that is in one of the `folders`, or beside the source, is the user's and ends the lines.
LeadingLines leading_lines_find(Arena *arena, const char *source, const Strings *folders);
