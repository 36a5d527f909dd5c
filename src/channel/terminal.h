// Users' text, made safe and measurable for a terminal.
#pragma once
#include <stdio.h>

#include "base/text.h"

// What goes between "\033[" and "m".
#define SGR_BOLD "1"
#define SGR_RED "1;31"
#define SGR_YELLOW "1;33"
#define SGR_BLUE "1;34"

// Whether text for `stream` may have colours: it is a terminal, and NO_COLOR is not set.
bool terminal_wants_colour(FILE *stream);

// Appends the text as UTF-8, with tabs as four spaces and a replacement mark for each character
// that could steer the terminal. Returns the columns that it takes. `out` may be NULL.
size_t terminal_append(Text *out, const char *bytes, size_t length);
