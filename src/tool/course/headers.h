// A learner's file comes in, and the compiler's flags go out with which it gets the pack's headers
// and the harness's: by any path that leads to them in a workspace, wherever the file lies.
#pragma once
#include "tool/course/attempt.h"
#include "tool/course/files.h"

typedef struct {
  const char *folder; // that the flags name
  Strings flags;
  const char *note; // to explain a failure by, if the learner changed their copy of one; or NULL
} Headers;

// `staged` starts zeroed.
bool headers_stage(Arena *arena, const Attempt *attempt, const Files *given, const Files *harness,
                   Headers *staged, Diag *diag);
