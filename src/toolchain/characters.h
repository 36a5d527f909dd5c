// The messages of a failed compile come in, with the files that it read. If the cause is how a file
// was saved or pasted, messages that say so go out. A compiler names such characters by their
// codes, or only shows them, and they look like the usual ones.
#pragma once
#include "base/process.h"

// A phrase of those messages.
#define CHARACTERS_PASTED "as text pasted from a PDF"

// The messages to show, which are `messages` if no such thing is at fault. Clang's builds for the
// virtual GPU take no-break spaces for spaces, which `takes_spaces` says.
const char *characters_explain(Arena *arena, const char *messages, const Strings *files,
                               bool takes_spaces);

// Past one comment or literal, or else one character.
const char *characters_skip_piece(const char *at);
