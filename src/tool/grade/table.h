// A CSV file comes in as people save it, and its headings and rows go out.
#pragma once
#include <stdint.h>

#include "base/diag.h"
#include "base/strings.h"

// It is read when it is first needed, and only once, since it may be a pipe.
typedef struct {
  const char *path, *bytes;
  size_t length;
} CsvFile;

typedef struct {
  Strings cells; // at least one for each heading
  size_t line;   // in the file, from 1
} TableRow;

typedef struct {
  const char *path;
  Strings headings;
  int *kinds;     // of each heading; 0 if it is not known
  TableRow *rows; // but for empty ones, rules, and repeats of the header
  size_t count;
} Table;

// `known[kind]`, from kind 1 up to a NULL, has that kind's headings in lower-case letters without
// accents, each between spaces. The header is the row near the top with most of them.
bool table_read(Arena *arena, CsvFile *file, const char *const *known, Table *table, Diag *diag);

// The first column of a kind, and the last with a heading however it is spelt; or SIZE_MAX.
size_t table_column(const Table *table, int kind);
size_t table_column_named(const Table *table, const char *heading);

// "" for a column that is not there.
static inline const char *row_cell(const TableRow *row, size_t column) {
  return column < row->cells.count ? row->cells.items[column] : "";
}
static inline const char *table_cell(const Table *table, const TableRow *row, int kind) {
  return row_cell(row, table_column(table, kind));
}
// Whether it is what a spreadsheet's user calls a row of sums, in the column of names.
bool table_is_sum(Arena *arena, const char *name);
