// A compiler's messages come in, with the files that it read. If the cause is how a file
// was saved or pasted, messages that say so go out. A compiler names such characters by their
// codes, or only shows them, and they look like the usual ones.
#pragma once
#include "base/process.h"

// The messages to show, which are `messages` if no such thing is at fault. Clang's builds for the
// virtual GPU take no-break spaces for spaces, which `takes_spaces` says.
const char *characters_explain(Arena *arena, const char *messages, const Strings *files,
                               bool takes_spaces);
// The first such cause in a build's messages, in one line without its place; or NULL.
const char *characters_find_note(Arena *arena, const char *messages);

// Past one comment or literal, or else one character.
const char *characters_skip_piece(const char *at);
