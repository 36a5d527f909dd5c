// A pack's files come in as people save them, and go out as plain UTF-8.
#pragma once
#include <stddef.h>

#include "base/arena.h"
#include "base/diag.h"

// folder/name, or the file there whose name differs from it only in case.
const char *pack_path(Arena *arena, const char *folder, const char *name);
// Whether the name ends in `extension`, such as ".cu", in either case.
bool pack_has_extension(const char *name, const char *extension);
bool pack_is_source(const char *name); // .cu or .hip
bool pack_is_header(const char *name);

// Without a byte-order mark, and with plain spaces and line ends. NULL on failure.
const char *pack_read_text(Arena *arena, const char *path, Diag *diag);
// The same for bytes in UTF-8 or Latin-1. A zero byte becomes a replacement mark.
char *pack_plain_text(Arena *arena, const char *bytes, size_t length);
// With straight quotes and hyphens in place of a word processor's.
char *pack_straighten(Arena *arena, const char *text);
// A copy of the text from `start` to `end`, without the space around it.
const char *pack_trim(Arena *arena, const char *start, const char *end);
