#include "tool/grade/unicode.h"

#include <ctype.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/utf8.h"

// NULL if the text is not UTF-8.
static char *map(Arena *arena, const char *text, size_t length, utf8proc_option_t options) {
  utf8proc_uint8_t *mapped = NULL;
  utf8proc_ssize_t size = utf8proc_map((const utf8proc_uint8_t *)text, (utf8proc_ssize_t)length,
                                       &mapped, options | UTF8PROC_COMPOSE);
  char *kept = size < 0 ? NULL : arena_string(arena, (const char *)mapped, (size_t)size);
  free(mapped);
  return kept;
}

const char *unicode_from(Arena *arena, const char *encoding, const char *bytes, size_t length) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (converter == (iconv_t)-1) return NULL;
  size_t room = 4 * length;
  char *in = (char *)bytes, *converted = arena_alloc(arena, room + 1), *out = converted;
  bool is_valid = iconv(converter, &in, &length, &out, &room) != (size_t)-1;
  iconv_close(converter);
  for (char *c = converted; c < out; c++)
    if (!*c) *c = ' ';
  return is_valid ? map(arena, converted, (size_t)(out - converted), 0) : NULL;
}

const char *unicode_name(Arena *arena, const char *name, const char *otherwise) {
  const char *decoded = map(arena, name, strlen(name), 0);
  if (!decoded) decoded = unicode_from(arena, otherwise, name, strlen(name));
  if (!decoded) decoded = name;
  Text text = {0};
  for (const char *end = decoded + strlen(decoded); decoded < end;) {
    uint32_t character = utf8_next(&decoded, end);
    bool is_control = utf8proc_category((int32_t)character) == UTF8PROC_CATEGORY_CC;
    utf8_append(&text, is_control ? '?' : character);
  }
  return text_move(arena, &text);
}

const char *unicode_fold(Arena *arena, const char *text, bool keeps_accents) {
  const char *next =
      map(arena, text, strlen(text),
          UTF8PROC_CASEFOLD | UTF8PROC_COMPAT | (keeps_accents ? 0 : UTF8PROC_STRIPMARK));
  if (!next) return "";
  Text folded = {0};
  for (const char *end = next + strlen(next); next < end;) {
    uint32_t character = utf8_next(&next, end);
    utf8proc_category_t category = utf8proc_category((int32_t)character);
    if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO)
      utf8_append(&folded, character);
  }
  return text_move(arena, &folded);
}

const char *unicode_ascii(Arena *arena, const char *text) {
  char *ascii = arena_alloc(arena, strlen(text) + 1), *out = ascii;
  for (; *text; text++)
    if (isalnum((unsigned char)*text)) *out++ = (char)tolower((unsigned char)*text);
  return ascii;
}
