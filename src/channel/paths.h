// The compiler's names for files to the names that a report shows, and back to the disk.
#pragma once
#include "base/arena.h"
#include "channel/enclosure.h"
#include "channel/json.h"

// Calls `visit` for every object that has a member called "file", at any depth.
void paths_visit(json_t *tree, void (*visit)(json_t *place, const char *file, void *context),
                 void *context);
// Rewrites each such member: to the one of `sources` that is the same file, or else relative to the
// working folder if it is inside it. One that the enclosure, if there is one, does not show becomes
// "<name>", which opens nothing.
void paths_shorten(json_t *tree, const char *const *sources, size_t source_count,
                   const Enclosure *enclosure);

// The bytes to open for a name that went through json_text, which may have been Latin-1.
const char *paths_on_disk(Arena *arena, const char *name);
// The text of the file with such a name. NULL if it cannot be read.
char *paths_read_source(Arena *arena, const char *name);
// Moves past a line, which ends as for clang at LF, CRLF or CR. Returns its length without that.
size_t paths_pass_line(const char **next);
// A line of the file with such a name, counted from 1. NULL if it cannot be read.
const char *paths_read_line(Arena *arena, const char *name, json_int_t number);
