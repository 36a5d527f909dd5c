// A growable string on the heap. A zeroed Text is empty.
#pragma once
#include <stddef.h>

typedef struct {
  char *bytes; // NUL-terminated, or NULL while nothing was appended
  size_t length, capacity;
} Text;

void text_append(Text *text, const char *bytes, size_t length);
void text_format(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
void text_free(Text *text);

static inline const char *text_string(const Text *text) { return text->bytes ? text->bytes : ""; }
