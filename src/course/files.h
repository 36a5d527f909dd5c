// Sets of files on their way from a pack to a workspace or a compiler, in the learner's dialect.
#pragma once
#include "course/translate.h"

// A zeroed one is empty.
typedef struct {
  Strings names, texts;
} Files;

void files_add_text(Arena *arena, Files *files, const char *name, const char *text);
// One of the lab's files, under its own name in that dialect unless `as` gives another.
bool files_add(Arena *arena, Files *files, const Lab *lab, Dialect dialect, const char *name,
               const char *as, Diag *diag);
// check.cpp, the headers and the ready-made sources.
bool files_add_given(Arena *arena, Files *files, const Lab *lab, Dialect dialect, Diag *diag);
bool files_add_harness(Arena *arena, Files *files, Dialect dialect, Diag *diag);

// Whether the file exists and holds just this text.
bool files_match(Arena *arena, const char *path, const char *text);
// Makes `folder` appear whole or not at all, by way of `scratch` on the same file system. If
// another command makes it first, that one stays.
bool files_place(Arena *arena, const Files *files, const char *folder, const char *scratch,
                 Diag *diag);
// A folder of the cache that holds these files, the same one for the same files. NULL on failure.
const char *files_stage(Arena *arena, const Files *files, Diag *diag);
