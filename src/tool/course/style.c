#include "tool/course/style.h"

#include <string.h>
#include <sys/ioctl.h>

#include "base/arena.h"
#include "channel/terminal.h"

enum { NARROWEST = 40, WIDEST = 100, MOST_COLUMNS = 16 };

Style style_of(FILE *stream) {
  struct winsize size = {0};
  size_t columns = ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
  if (!columns || columns > WIDEST) columns = WIDEST;
  return (Style){terminal_wants_colour(stream), columns < NARROWEST ? NARROWEST : columns};
}

const char *style_ink(Style style, Ink ink) {
  static const char *const codes[] = {"\033[0m",    "\033[1m",    "\033[2m", "\033[3m",
                                      "\033[1;31m", "\033[1;32m", "\033[36m"};
  return style.colour ? codes[ink] : "";
}

void style_format(Text *out, Style style, Ink ink, const char *format, ...) {
  Arena arena = {0};
  va_list arguments;
  va_start(arguments, format);
  text_format(out, "%s%s%s", style_ink(style, ink), arena_vformat(&arena, format, arguments),
              style_ink(style, INK_PLAIN));
  va_end(arguments);
  arena_free(&arena);
}

size_t style_step(const char *text, size_t *columns) {
  size_t bytes = 1;
  *columns = text[0] != '\033';
  if (text[0] == '\033' && text[1] == '[') {
    bytes = 2 + strspn(text + 2, "0123456789;");
    return bytes + (text[bytes] != '\0');
  }
  while (((unsigned char)text[bytes] & 0xc0) == 0x80) bytes++;
  return bytes;
}

size_t style_width(const char *text, size_t length) {
  size_t width = 0;
  for (size_t at = 0, columns; at < length; width += columns) at += style_step(text + at, &columns);
  return width;
}

void style_wrap(Text *out, Style style, const char *first, const char *text) {
  size_t indent = style_width(first, strlen(first)), column = indent;
  text_format(out, "%s", first);
  for (bool must_break = false; *(text += strspn(text, " "));) {
    size_t length = strcspn(text, " \n"), width = style_width(text, length);
    if (must_break || (column > indent && column + 1 + width > style.columns)) {
      text_format(out, "\n%*s", (int)indent, "");
      column = indent;
    }
    text_format(out, "%s%.*s", column > indent ? " " : "", (int)length, text);
    column += width + (column > indent);
    must_break = text[length] == '\n';
    text += length + must_break;
  }
  text_format(out, "\n");
}

static void measure_columns(const char *rows, size_t widths[MOST_COLUMNS]) {
  for (size_t column = 0; *rows;) {
    size_t length = strcspn(rows, "\t\n"), width = style_width(rows, length);
    if (width > widths[column]) widths[column] = width;
    column = rows[length] == '\t' ? (column + 1) % MOST_COLUMNS : 0;
    rows += length + (rows[length] != '\0');
  }
}

void style_table(Text *out, Style style, const char *rows, size_t first_number) {
  size_t widths[MOST_COLUMNS] = {0};
  measure_columns(rows, widths);
  for (size_t column = 0, row = 0; *rows;) {
    size_t length = strcspn(rows, "\t\n");
    int padding = (int)(widths[column] - style_width(rows, length));
    bool is_last = rows[length] != '\t', is_number = column >= first_number;
    text_format(out, "  %*s%s%.*s%s%*s%s", is_number ? padding : 0, "",
                row ? "" : style_ink(style, INK_BOLD), (int)length, rows,
                row ? "" : style_ink(style, INK_PLAIN), is_number || is_last ? 0 : padding, "",
                is_last ? "\n" : "");
    column = is_last ? 0 : (column + 1) % MOST_COLUMNS;
    row += is_last;
    rows += length + (rows[length] != '\0');
  }
}
