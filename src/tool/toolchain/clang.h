// Finds the clang that builds for the virtual GPU.
#pragma once
#include "base/arena.h"
#include "base/diag.h"

enum { OLDEST_CLANG = 14 };

// The one that WARPLAB_CLANG names (by path, command or version); else the default one if it is new
// enough; else the newest on PATH. With NULL, `diag` says how to get one.
const char *clang_find(Arena *arena, Diag *diag);
// The OpenMP library that came with it, likewise.
const char *clang_find_openmp(Arena *arena, Diag *diag);
// The include folder of the conda environment that `clang` is in, which it does not search by
// itself. NULL for any other clang.
const char *clang_conda_headers(Arena *arena, const char *clang);
