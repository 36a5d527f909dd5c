// A row's results come in, and its grade goes out: with the overrides, the late penalty, and what
// the roster already holds. A record is an element of "students" in grades.json.
#pragma once
#include "tool/grade/gradebook.h"

typedef struct {
  json_t *record;
  const json_t *before; // the row in the ledger, or NULL
  double judged;        // the points of its stored results
  const char *own;      // the total's cell, before the roster had its say
  const char *import;   // the cell for the roster's column
  bool is_sum;          // the total is that of the labs, with nothing set or taken off
  bool is_held;         // that is the roster's own grade, which is left alone
  Strings doubts;       // for the instructor alone
  Strings news;         // likewise, but said only once
} Grade;

// Whether the roster's grade stands, as they have neither sent anything nor been given points.
bool record_is_the_rosters(const Entry *entry);
// `grade->record` has its "labs" and "notes". It gains "total", "late", and "remarks" for the
// student.
void record_settle(Arena *arena, const Gradebook *book, const Entry *entry, Grade *grade);
// The row for the next ledger. It takes `cells`, which are sheet_cells.
json_t *record_remember(Arena *arena, const Entry *entry, const Grade *grade, json_t *cells);

// The points of all labs, or null if one has none.
json_t *record_sum(const json_t *record);
// Whether a row of the ledger knows the grade as one that was exported or imported before.
bool record_has_seen(const json_t *row, const char *grade);
