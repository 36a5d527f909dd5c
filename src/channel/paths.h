// The compiler's names for files to the names that a report shows, and back to the disk.
#pragma once
#include "base/map.h"
#include "channel/enclosure.h"
#include "channel/finding.h"

typedef struct {
  Arena *arena;
  const Enclosure *enclosure;
  const char *folder; // the working folder, ending in a slash
  Map given;          // a source's real path to its name as given
  Map shown;          // every name seen so far to its replacement
} Shortener;

// `sources` end in NULL. They and `enclosure` may be NULL.
Shortener shortener_make(Arena *arena, const char *const *sources, const Enclosure *enclosure);
void shortener_free(Shortener *shortener);
// Replaces a file's name: by the one of `sources` that is the same file, or else by one relative to
// the working folder if it is inside it. One that the enclosure does not show becomes "<name>",
// which opens nothing.
void paths_shorten(Shortener *shortener, SourceLoc *where);
void paths_shorten_finding(Shortener *shortener, Finding *finding);

// The bytes to open for a name that went through json_text, which may have been Latin-1.
const char *paths_on_disk(Arena *arena, const char *name);
// The text of the file with such a name. NULL if it cannot be read.
char *paths_read_source(Arena *arena, const char *name);
// Moves past a line, which ends as for clang at LF, CRLF or CR. Returns its length without that.
size_t paths_pass_line(const char **next);
// A line of the file with such a name, counted from 1. NULL if it cannot be read.
const char *paths_read_line(Arena *arena, const char *name, uint32_t number);
