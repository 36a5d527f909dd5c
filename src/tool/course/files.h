// Sets of files on their way from a pack to a workspace or a compiler, in the learner's dialect.
#pragma once
#include "tool/course/translate.h"

// A zeroed one is empty.
typedef struct {
  Strings names, texts;
  Strings paths;   // that they were read from, or ""
  size_t *lengths; // of the texts, which need not be text
} Files;

void files_add_bytes(Arena *arena, Files *files, const char *name, const char *bytes,
                     size_t length);
void files_add_text(Arena *arena, Files *files, const char *name, const char *text);
// The file of that index in `from`, under another name.
void files_add_from(Arena *arena, Files *files, const Files *from, size_t index, const char *as);
// One of the lab's files, under its own name in that dialect unless `as` gives another.
bool files_add(Arena *arena, Files *files, const Lab *lab, Dialect dialect, const char *name,
               const char *as, Diag *diag);
// A file, or a folder with all that is in it, byte for byte. "." leaves the folder's own name out.
bool files_add_copy(Arena *arena, Files *files, const char *path, const char *as, Diag *diag);
// The starter, a solution or a wrong one: a file, or with `lab->is_folder` what is in that folder,
// with its code and Makefiles in that dialect.
bool files_add_answer(Arena *arena, Files *files, const Lab *lab, Dialect dialect, const char *name,
                      Diag *diag);
// The inputs and expected outputs of the cases that are not hidden.
bool files_add_cases(Arena *arena, Files *files, const Lab *lab, Dialect dialect, Diag *diag);
// check.cpp, the headers and the ready-made sources.
bool files_add_given(Arena *arena, Files *files, const Lab *lab, Dialect dialect, Diag *diag);
bool files_add_harness(Arena *arena, Files *files, Dialect dialect, Diag *diag);

bool files_is_makefile(const char *name);
// A source, a header or a Makefile.
bool files_is_code(const char *name);

// The file of that index as plain text, or NULL if it is no text.
const char *files_text_at(Arena *arena, const Files *files, size_t index);
// Whether `path` holds just what the file of that index does, and else making it so.
bool files_match_at(Arena *arena, const Files *files, size_t index, const char *path);
bool files_write_at(Arena *arena, const Files *files, size_t index, const char *path, Diag *diag);
// Whether the file exists and holds just this text.
bool files_match(Arena *arena, const char *path, const char *text);
// Makes `folder` appear whole or not at all, by way of `scratch` on the same file system. If
// another command makes it first, that one stays.
bool files_place(Arena *arena, const Files *files, const char *folder, const char *scratch,
                 Diag *diag);
// The same by way of the folder's parent, which it makes.
bool files_place_beside(Arena *arena, const Files *files, const char *folder, Diag *diag);
// A folder of the cache that holds these files, the same one for the same files. NULL on failure.
const char *files_stage(Arena *arena, const Files *files, Diag *diag);
