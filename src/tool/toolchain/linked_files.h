// Looks into the objects and libraries of a link, before the linker does.
#pragma once
#include "base/strings.h"

// Adds to `files` the libraries that "-lNAME" would find in the folders.
void linked_files_find_libraries(Arena *arena, Strings *files, const Strings *folders,
                                 const Strings *names);

// A refusal if one holds a card's code, or needs an OpenMP library that is missing; else NULL.
// `openmp` gets the path of clang's OpenMP library if one needs it: gcc's would not do.
const char *linked_files_check(Arena *arena, const Strings *files, const char **openmp);
