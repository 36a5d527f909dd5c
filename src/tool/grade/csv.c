#include "tool/grade/csv.h"

#include <string.h>

// quoted = '"' ('""' | any but '"')* '"'
static bool read_quoted(const char **next, Text *cell) {
  for (const char *close; (close = strchr(*next + 1, '"'));) {
    text_append(cell, *next + 1, (size_t)(close - *next - 1));
    *next = close + 1;
    if (**next != '"') return true;
    text_append(cell, "\"", 1);
  }
  return false;
}

// row = cell (separator cell)* line end; cell = " "* quoted? (any but separator and line end)*
bool csv_read_row(Arena *arena, const char **next, char separator, Strings *cells) {
  const char ends[] = {separator, '\r', '\n', '\0'}, *at = *next;
  *cells = (Strings){0};
  if (!*at) return false;
  for (bool has_more = true; has_more; at += has_more) {
    Text cell = {0};
    at += strspn(at, " ");
    bool is_closed = *at != '"' || read_quoted(&at, &cell);
    size_t length = strcspn(at, ends);
    text_append(&cell, at, length);
    at += length;
    const char *start = text_string(&cell) + strspn(text_string(&cell), " ");
    for (length = strlen(start); length && start[length - 1] == ' ';) length--;
    strings_add(arena, cells, arena_string(arena, start, length));
    text_free(&cell);
    if (!is_closed) return false;
    has_more = *at == separator;
  }
  at += *at == '\r';
  *next = at + (*at == '\n');
  return true;
}

static bool is_formula(const char *cell) {
  static const char *const signs[] = {"=",      "+",      "-",      "@", "\uff1d",
                                      "\uff0b", "\uff0d", "\uff20", NULL};
  if (!strcmp(cell, "-")) return false; // Moodle's empty cell
  cell += strspn(cell, " \t\r\n");
  for (const char *const *sign = signs; *sign; sign++)
    if (text_starts_with(cell, *sign)) return true;
  return false;
}

const char *csv_unguarded(Arena *arena, const char *cell) {
  if (!strchr(cell, '\'')) return cell;
  Text text = {0};
  for (const char *c = cell; *c; c++)
    if (*c != '\'' || (c > cell && c[-1] != ';') || !is_formula(c + 1)) text_append(&text, c, 1);
  return text_move(arena, &text);
}

static void write_cell(Text *out, const char *cell) {
  bool is_quoted = strpbrk(cell, "\",;\t\r\n") != NULL;
  text_format(out, "%s%s", is_quoted ? "\"" : "", is_formula(cell) ? "'" : "");
  for (; *cell; cell++) {
    text_append(out, cell, 1);
    if (*cell == '"') text_append(out, cell, 1);
    // Where semicolons are the custom, a spreadsheet begins a new cell here, quotes or not.
    if (*cell == ';' && is_formula(cell + 1)) text_append(out, "'", 1);
  }
  if (is_quoted) text_append(out, "\"", 1);
}

void csv_write_row(Text *out, const Strings *cells) {
  for (size_t i = 0; i < cells->count; i++) {
    if (i) text_append(out, ",", 1);
    write_cell(out, cells->items[i]);
  }
  text_append(out, "\r\n", 2);
}

const char *csv_mark(const Text *rows) {
  for (size_t i = 0; i < rows->length; i++)
    if (rows->bytes[i] & 0x80) return "\ufeff";
  return "";
}
