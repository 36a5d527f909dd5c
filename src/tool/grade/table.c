#include "tool/grade/table.h"

#include "base/file.h"
#include "base/pattern.h"
#include "base/vec.h"
#include "tool/grade/csv.h"
#include "tool/grade/unicode.h"

typedef struct {
  Strings cells;
  int *kinds;
  size_t known;
  char separator;
  const char *rest; // the text after it
} Header;

static const char *decode(Arena *arena, const char *bytes, size_t length) {
  const char *encoding = "UTF-8";
  if (length >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !bytes[1])) encoding = "UTF-16LE";
  if (length >= 2 && (!memcmp(bytes, "\xfe\xff", 2) || !bytes[0])) encoding = "UTF-16BE";
  const char *text = unicode_from(arena, encoding, bytes, length);
  if (!text) text = unicode_from(arena, "CP1252", bytes, length);
  return text ? text + text_bom_length(text) : NULL;
}

static void classify(Arena *arena, const char *const *known, Header *header) {
  header->known = 0;
  header->kinds = ARENA_NEW(arena, int, header->cells.count);
  for (size_t i = 0; i < header->cells.count; i++) {
    const char *word =
        arena_format(arena, " %s ", unicode_fold(arena, header->cells.items[i], false));
    for (int kind = 1; known[kind]; kind++)
      if (strstr(known[kind], word)) header->kinds[i] = kind;
    header->known += header->kinds[i] != 0;
  }
}

// Of the first rows under each separator, the one with most known headings, and then most cells.
static Header find_header(Arena *arena, const char *const *known, const char *text) {
  enum { TITLE_ROWS = 10 };
  Header best = {.separator = ',', .rest = text};
  for (const char *separator = ",;\t|"; *separator; separator++) {
    Header header = {.separator = *separator, .rest = text};
    for (int i = 0; i < TITLE_ROWS && csv_read_row(arena, &header.rest, *separator, &header.cells);
         i++) {
      classify(arena, known, &header);
      if (header.known > best.known || (!best.known && header.cells.count > best.cells.count))
        best = header;
    }
  }
  return best;
}

static bool says_something(const Header *header, const Strings *cells) {
  bool is_header = cells->count == header->cells.count, is_rule = true;
  for (size_t i = 0; i < cells->count; i++) {
    is_header = is_header && !strcmp(cells->items[i], header->cells.items[i]);
    is_rule = is_rule && !cells->items[i][strspn(cells->items[i], "-=_\t")];
  }
  return !is_header && !is_rule;
}

static size_t count_lines(const char *from, const char *to) {
  size_t count = 0;
  for (; from < to; from++) count += *from == '\n' || (*from == '\r' && from[1] != '\n');
  return count;
}

bool table_read(Arena *arena, CsvFile *file, const char *const *known, Table *table, Diag *diag) {
  if (!file->bytes) file->bytes = file_read(arena, file->path, &file->length, diag);
  const char *path = file->path, *bytes = file->bytes;
  if (!bytes) return false;
  const char *text = strncmp(bytes, "PK\3\4", 4) ? decode(arena, bytes, file->length) : NULL;
  if (!text) return diag_error(diag, "%s is not text; save it as CSV", path);
  Header header = find_header(arena, known, text);
  VEC(TableRow) rows = {0};
  const char *next = header.rest;
  TableRow row = {.line = 1 + count_lines(text, next)};
  for (const char *start = next; csv_read_row(arena, &next, header.separator, &row.cells);
       start = next) {
    bool is_kept = says_something(&header, &row.cells);
    for (size_t i = 0; i < row.cells.count; i++)
      row.cells.items[i] = csv_unguarded(arena, row.cells.items[i]);
    while (row.cells.count < header.cells.count) strings_add(arena, &row.cells, "");
    if (is_kept) VEC_PUSH(&rows, row);
    row.line += count_lines(start, next);
  }
  *table = (Table){path, header.cells, header.kinds, ARENA_NEW(arena, TableRow, rows.count + 1),
                   rows.count};
  if (rows.count) memcpy(table->rows, rows.items, rows.count * sizeof(TableRow));
  VEC_FREE(&rows);
  return !*next || diag_error(diag, "%s:%zu: a quote is never closed", path, row.line);
}

size_t table_column(const Table *table, int kind) {
  for (size_t i = 0; i < table->headings.count; i++)
    if (table->kinds[i] == kind) return i;
  return SIZE_MAX;
}

// From the right, since the columns of grades.csv follow a roster's "Student" and "ID".
size_t table_column_named(const Table *table, const char *heading) {
  for (size_t i = table->headings.count; i--;)
    if (!strcmp(table->headings.items[i], heading)) return i;
  Arena arena = {0};
  const char *folded = unicode_fold(&arena, heading, false);
  size_t i = table->headings.count;
  while (i-- && strcmp(unicode_fold(&arena, table->headings.items[i], false), folded) != 0)
    continue;
  arena_free(&arena);
  return i;
}

bool table_is_sum(Arena *arena, const char *name) {
  return pattern_matches("pointspossible total totals sum average mean median",
                         unicode_fold(arena, name, false));
}
