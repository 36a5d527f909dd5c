// The compiler gives only a column. This finds the expression there, to underline it.
#pragma once
#include <stddef.h>

typedef struct {
  size_t start, end; // bytes of the line
} Span;

// `line` ends in a NUL. Columns count bytes from 1; 0, or one past the line, gives all its code.
Span span_at(const char *line, size_t column);
