// Text for a terminal: colours that can be off, and lines that fit.
#pragma once
#include <stdbool.h>
#include <stdio.h>

#include "base/text.h"

typedef struct {
  bool colour;
  size_t columns;
} Style;

typedef enum { INK_PLAIN, INK_BOLD, INK_DIM, INK_ITALIC, INK_RED, INK_GREEN, INK_CYAN } Ink;

Style style_of(FILE *stream);
// The escape sequence, or "" without colours.
const char *style_ink(Style style, Ink ink);
void style_format(Text *out, Style style, Ink ink, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

// The bytes of the escape sequence or the character at `text`, and the columns that it takes.
size_t style_step(const char *text, size_t *columns);
size_t style_width(const char *text, size_t length);
// Appends a paragraph, broken at spaces and at its newlines. `first` starts its first line, and as
// many spaces the others.
void style_wrap(Text *out, Style style, const char *first, const char *text);
// Appends a table. Each line of `rows` is a row, with tabs between its cells; the first is the
// heading. Columns from `first_number` on are aligned right.
void style_table(Text *out, Style style, const char *rows, size_t first_number);
