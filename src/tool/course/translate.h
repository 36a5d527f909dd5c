// A lab's files are written in CUDA. They come in, and go out in the learner's dialect.
#pragma once
#include "tool/course/pack.h"

typedef enum { DIALECT_CUDA, DIALECT_HIP } Dialect;

static inline const char *dialect_name(Dialect dialect) {
  return dialect == DIALECT_HIP ? "hip" : "cuda";
}

// For code, prose and file names alike. `lab` may be NULL.
const char *translate_text(Arena *arena, const Lab *lab, Dialect dialect, const char *text);
// One of the lab's files, such as "lesson.md". NULL on failure.
const char *translate_file(Arena *arena, const Lab *lab, Dialect dialect, const char *name,
                           Diag *diag);
// What a student hands in: "saxpy.cu" or "saxpy.hip", or with `lab->is_folder` the folder "saxpy".
const char *translate_starter_name(Arena *arena, const Lab *lab, Dialect dialect);
// From the file's extension, and the header that it includes. A folder is as its files are.
Dialect dialect_of_file(Arena *arena, const char *path);
