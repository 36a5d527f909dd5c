// Sources that have no file of their own are kept in the cache, each in a folder that is named by
// its content. Compilers and reports read them there.
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

// The folder for whatever has this hash. NULL if none can be made.
const char *source_store_folder(Arena *arena, uint64_t hash);
// Unless the file holds the text already.
bool source_store_write(Arena *arena, const char *path, const char *text);
// The last part of `name` if that is fit for a file, or else `otherwise`.
const char *source_store_name(const char *name, const char *otherwise);

// The file `name` itself if it holds the text, and otherwise one in the store.
const char *source_store_place(Arena *arena, const char *name, const char *text);
