// Where a stranger's program ran. Its journals may say anything, and so may its `#line`s: a path
// from them must not make the command open a file that the program itself could not.
#pragma once
#include "base/process.h"

typedef struct {
  const void *sandbox;
  bool (*shows)(const void *sandbox, const char *path);
  bool (*run)(const void *sandbox, const ProcessSpec *spec, ProcessResult *result, Diag *diag);
} Enclosure;
