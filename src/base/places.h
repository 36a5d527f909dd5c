// Where warplab keeps things on this computer.
#pragma once
#include "base/arena.h"

// The part of the cache that holds what was built, and the sources that it was built from.
#define CACHE_BUILDS "build"

// Where the cache belongs, or NULL if the user has no home.
const char *cache_usual_folder(Arena *arena);
// For libwarplab, which lies in PREFIX/lib: the command in PREFIX/bin.
const char *command_beside_library(Arena *arena);
