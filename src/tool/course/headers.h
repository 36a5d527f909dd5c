// A learner's file comes in, and the compiler's flags go out with which it gets the pack's headers
// and the harness's: by any path that leads to them in a workspace, wherever the file lies.
#pragma once
#include "tool/course/attempt.h"
#include "tool/course/files.h"

// Appends to `flags`, and returns the folder that they name. NULL on failure.
const char *headers_stage(Arena *arena, const Attempt *attempt, const Files *given,
                          const Files *harness, Strings *flags, Diag *diag);
