#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/vec.h"

static char *make_room(Text *text, size_t length) {
  text->bytes = vec_grow(text->bytes, text->length + length + 1, &text->capacity, 1);
  char *end = text->bytes + text->length;
  text->length += length;
  end[length] = '\0';
  return end;
}

void text_append(Text *text, const char *bytes, size_t length) {
  if (length) memcpy(make_room(text, length), bytes, length);
}

void text_format(Text *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(NULL, 0, format, arguments);
  va_end(arguments);
  if (length <= 0) return;
  va_start(arguments, format);
  vsnprintf(make_room(text, (size_t)length), (size_t)length + 1, format, arguments);
  va_end(arguments);
}

void text_free(Text *text) {
  free(text->bytes);
  *text = (Text){0};
}

char *text_move(Arena *arena, Text *text) {
  char *copy = arena_string(arena, text_string(text), text->length);
  text_free(text);
  return copy;
}

char *text_replace(Arena *arena, const char *string, const char *old, const char *with) {
  Text text = {0};
  for (const char *found; (found = strstr(string, old)); string = found + strlen(old)) {
    text_append(&text, string, (size_t)(found - string));
    text_append(&text, with, strlen(with));
  }
  text_append(&text, string, strlen(string));
  return text_move(arena, &text);
}
