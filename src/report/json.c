// Bytes in any encoding to a JSON string.
#include "report/json.h"

#include <string.h>

#include "base/text.h"
#include "report/utf8.h"

json_t *json_text_bytes(const char *bytes, size_t length) {
  Text valid = {0};
  for (const char *next = bytes, *end = bytes + length; next < end;)
    utf8_append(&valid, utf8_next(&next, end));
  json_t *string = json_stringn(text_string(&valid), valid.length);
  text_free(&valid);
  return string;
}

json_t *json_text(const char *bytes) {
  return bytes ? json_text_bytes(bytes, strlen(bytes)) : json_null();
}
