// Rows of text, to and from a spreadsheet's CSV.
#pragma once
#include "base/process.h"

// Reads one row and advances `*next`. False at the end of the text, or if a quote is never closed,
// which leaves `*next` at the start of its row. Spaces around a cell are dropped.
bool csv_read_row(Arena *arena, const char **next, char separator, Strings *cells);

// Appends a row, with a "'" before each cell that a spreadsheet would take for a formula.
void csv_write_row(Text *out, const Strings *cells);
// A cell without the "'" that csv_write_row has added.
const char *csv_unguarded(Arena *arena, const char *cell);
// What must come before these rows for Excel to read them as UTF-8. Plain ASCII needs nothing.
const char *csv_mark(const Text *rows);
