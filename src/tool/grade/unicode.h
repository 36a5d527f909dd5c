// People's names come in as systems store them, and go out fit to show or to compare.
#pragma once
#include <stdbool.h>

#include "base/arena.h"

// Composed UTF-8, from bytes in an encoding that iconv knows. NULL if they are not valid in it.
// A zero byte becomes a space, and hides nothing after it.
const char *unicode_from(Arena *arena, const char *encoding, const char *bytes, size_t length);
// Composed UTF-8, from a name in UTF-8 or else in `otherwise`. Control characters become "?".
const char *unicode_name(Arena *arena, const char *name, const char *otherwise);
// The letters and digits of UTF-8 text, in lower case.
const char *unicode_fold(Arena *arena, const char *text, bool keeps_accents);
// Only those of ASCII, which are all that survives a program that mistakes the encoding.
const char *unicode_ascii(Arena *arena, const char *text);
