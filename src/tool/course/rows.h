// The harness answers in rows: a keyword, then fields, with tabs between.
#pragma once
#include "base/process.h"

enum { ROW_FIELDS = 8 };
typedef struct {
  const char *keyword, *fields[ROW_FIELDS];
} Row;

// The row at `*text`, which it moves past. A field that the row lacks is "". False at the end.
bool row_next(Arena *arena, const char **text, Row *row);
bool row_is(const Row *row, const char *keyword);
// 0 unless the field is a finite number.
double row_number(const Row *row, size_t field);

// Why the harness could not go on, if the program printed that; else NULL.
const char *harness_gave_up(Arena *arena, const char *printed);
