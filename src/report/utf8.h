// Users' bytes to characters and back.
#pragma once
#include <stdint.h>

#include "base/text.h"

// Reads one character and advances `*next`. A byte that is not UTF-8 is read as Latin-1.
uint32_t utf8_next(const char **next, const char *end);
void utf8_append(Text *text, uint32_t character);
