#include "channel/terminal.h"

#include <locale.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>
#include <wchar.h>

#include "base/utf8.h"

enum { TAB_COLUMNS = 4, BYTE_ORDER_MARK = 0xfeff, REPLACEMENT = 0xfffd };

static locale_t unicode;

static void load_unicode(void) { unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0); }

// wcwidth answers for the thread's locale, which is the program's to choose.
static size_t columns_of(uint32_t character) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (character < 0x80) return 1;
  pthread_once(&once, load_unicode);
  locale_t before = uselocale(unicode);
  int columns = wcwidth((wchar_t)character);
  uselocale(before);
  return columns < 0 ? 1 : (size_t)columns;
}

// The controls, and the marks that reorder text.
static bool steers_terminal(uint32_t c) {
  return c < ' ' || (c >= 0x7f && c < 0xa0) || (c >= 0x2028 && c <= 0x202e) ||
         (c >= 0x2066 && c <= 0x2069);
}

size_t terminal_append(Text *out, const char *bytes, size_t length) {
  size_t columns = 0;
  for (const char *next = bytes, *end = bytes + length; next < end;) {
    uint32_t character = utf8_next(&next, end);
    if (character == '\t') {
      if (out) text_format(out, "%*s", TAB_COLUMNS, "");
      columns += TAB_COLUMNS;
    } else if (character != BYTE_ORDER_MARK) {
      if (steers_terminal(character)) character = REPLACEMENT;
      if (out) utf8_append(out, character);
      columns += columns_of(character);
    }
  }
  return columns;
}

bool terminal_wants_colour(FILE *stream) {
  const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
  if ((no_colour && *no_colour) || (terminal && strcmp(terminal, "dumb") == 0)) return false;
  return isatty(fileno(stream));
}
