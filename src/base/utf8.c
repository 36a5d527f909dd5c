#include "base/utf8.h"

#include <stdbool.h>
#include <string.h>

uint32_t utf8_next(const char **next, const char *end) {
  static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
  uint32_t first = (unsigned char)*(*next)++;
  if (first < 0xc2 || first > 0xf4) return first;
  int more = first >= 0xf0 ? 3 : first >= 0xe0 ? 2 : 1;
  if (end - *next < more) return first;
  uint32_t character = first & (0x3fU >> more);
  for (int i = 0; i < more; i++) {
    uint32_t byte = (unsigned char)(*next)[i];
    if ((byte & 0xc0) != 0x80) return first;
    character = character << 6 | (byte & 0x3f);
  }
  if (character < smallest[more] || character > 0x10ffff) return first;
  if (character >= 0xd800 && character <= 0xdfff) return first;
  *next += more;
  return character;
}

void utf8_append(Text *text, uint32_t character) {
  static const unsigned char lead[] = {0, 0xc0, 0xe0, 0xf0};
  size_t more = character < 0x80 ? 0 : character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
  char bytes[4];
  for (size_t i = more; i > 0; i--, character >>= 6) bytes[i] = (char)(0x80 | (character & 0x3f));
  bytes[0] = (char)(lead[more] | character);
  text_append(text, bytes, more + 1);
}

uint32_t utf8_take(const char **next) { return utf8_next(next, *next + strnlen(*next, 4)); }

size_t utf8_start(const char *text, size_t at) {
  while (at && (text[at] & 0xc0) == 0x80) at--;
  return at;
}

size_t utf8_odd_space(const char *text) {
  const char *end = text;
  uint32_t code = utf8_take(&end);
  bool is_space = code == 0xa0 || (code >= 0x2000 && code <= 0x200a) || code == 0x202f ||
                  code == 0x205f || code == 0x3000;
  return is_space ? (size_t)(end - text) : 0;
}
