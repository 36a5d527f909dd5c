// Bytes in any encoding to a JSON string.
#include "channel/json.h"

#include <string.h>

#include "base/text.h"
#include "base/utf8.h"

json_t *json_text_cut(const char *bytes, size_t length, size_t most) {
  enum { ELLIPSIS = 0x2026 };
  Text valid = {0};
  size_t kept = length > most ? utf8_start(bytes, most) : length;
  for (const char *next = bytes, *end = bytes + kept; next < end;)
    utf8_append(&valid, utf8_next(&next, end));
  if (kept < length) utf8_append(&valid, ELLIPSIS);
  json_t *string = json_stringn(text_string(&valid), valid.length);
  text_free(&valid);
  return string;
}

json_t *json_text_bytes(const char *bytes, size_t length) {
  return json_text_cut(bytes, length, length);
}

json_t *json_text(const char *bytes) {
  return bytes ? json_text_bytes(bytes, strlen(bytes)) : json_null();
}
