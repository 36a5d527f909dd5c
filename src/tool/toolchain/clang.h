// Finds the compilers that build for the virtual GPU: a clang, and the g++ that links. By default
// they are those that find_tools.cmake chose when warplab was built.
#pragma once
#include "base/diag.h"
#include "base/strings.h"

// The one that WARPLAB_CLANG names (by path, command or version), or else the default. With NULL,
// `diag` says how to get one.
const char *clang_find(Arena *arena, Diag *diag);
// The OpenMP library that came with it, likewise.
const char *clang_find_openmp(Arena *arena, Diag *diag);
const char *clang_find_linker(Arena *arena, Diag *diag);
// The plugin of ir/ that was built for this clang's LLVM, likewise. It may have to start the clang.
const char *clang_find_plugin(Arena *arena, const char *clang, Diag *diag);

// If warplab was built in a conda environment, puts that on PATH. Its g++, make, addr2line and
// bwrap are then found whether or not it is active. Call it before any thread starts.
void clang_activate_environment(Arena *arena);
// Adds the flags that have `clang` use the headers of the system that the linker links for.
void clang_add_system_flags(Arena *arena, const char *clang, Strings *command);
