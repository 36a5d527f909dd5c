// A growable string on the heap, and what is often asked of plain ones. A zeroed Text is empty.
#pragma once
#include <stdbool.h>
#include <string.h>

#include "base/arena.h"

typedef struct {
  char *bytes; // NUL-terminated, or NULL while nothing was appended
  size_t length, capacity;
} Text;

void text_append(Text *text, const char *bytes, size_t length);
void text_format(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
void text_free(Text *text);
// Copies the text into the arena, and frees it.
char *text_move(Arena *arena, Text *text);

static inline const char *text_string(const Text *text) { return text->bytes ? text->bytes : ""; }

static inline bool text_starts_with(const char *string, const char *start) {
  return strncmp(string, start, strlen(start)) == 0;
}

// The length of UTF-8's byte-order mark if the string starts with one, else 0.
static inline size_t text_bom_length(const char *string) {
  return text_starts_with(string, "\ufeff") ? strlen("\ufeff") : 0;
}

// A copy with every `old` replaced.
char *text_replace(Arena *arena, const char *string, const char *old, const char *with);
