#include "tool/page/html.h"

#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"
#include "tool/page/assets.h"

void html_escape(Text *out, const char *text, size_t length) {
  for (const char *next = text, *end = text + length; next < end;) {
    uint32_t character = utf8_next(&next, end);
    if (character < 0x80 && strchr("<>&\"'", (int)character))
      text_format(out, "&#%u;", character);
    else
      utf8_append(out, character);
  }
}

void html_wrap(Text *out, const char *before, const char *text, const char *after) {
  text_format(out, "%s", before);
  if (text) html_escape(out, text, strlen(text));
  text_format(out, "%s", after);
}

// With no "<" there is no "</script" or "<!--", and in JSON one can only be inside a string.
void html_json(Text *out, const json_t *value) {
  char *json = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(10));
  for (const char *next = json; next && *next;) {
    size_t length = strcspn(next, "<");
    text_append(out, next, length);
    if (next[length]) text_format(out, "\\u003c");
    next += length + (next[length] != 0);
  }
  free(json);
}

void html_begin(Text *out, const char *title, const char *styles) {
  text_format(out, "<!doctype html>\n<html lang='en'>\n<meta charset='utf-8'>\n"
                   "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
                   "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; "
                   "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n");
  html_wrap(out, "<title>", title, "</title>\n");
  text_format(out, "<style>\n%s%s</style>\n<body>\n", asset_base_styles, styles);
}
