// PTX that carries the source which it was compiled from, as comments. A finding can then quote a
// source that was a string, or a file that is gone or has changed.
#pragma once
#include "base/arena.h"

// With `text` added for the file at `path`, which is renamed to `name`.
const char *ptx_carry_source(Arena *arena, const char *ptx, const char *path, const char *name,
                             const char *text);

// Returns the path of a file that holds `text`, and is named like `name`.
typedef const char *SourcePlacer(Arena *arena, const char *name, const char *text);
// With each source that it carries named by its place. PTX that names no source is its own, and is
// called `name`.
const char *ptx_place_sources(Arena *arena, const char *ptx, const char *name, SourcePlacer *place);
