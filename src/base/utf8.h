// Users' bytes to characters and back.
#pragma once
#include <stdint.h>

#include "base/text.h"

// Reads one character and advances `*next`. A byte that is not UTF-8 is read as Latin-1.
uint32_t utf8_next(const char **next, const char *end);
void utf8_append(Text *text, uint32_t character);
// Like utf8_next, for a string that ends in NUL.
uint32_t utf8_take(const char **next);
// Where the character that holds byte `at` starts, which is a safe place to cut.
size_t utf8_start(const char *text, size_t at);
// The length of the no-break or other unusual space at `text`, or 0.
size_t utf8_odd_space(const char *text);
