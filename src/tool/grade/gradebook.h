// Today's download and all that the folder remembers come in, with the roster and the overrides,
// and the gradebook's rows and columns go out.
#pragma once
#include "tool/grade/late.h"
#include "tool/grade/ledger.h"
#include "tool/grade/overrides.h"
#include "tool/grade/rules.h"

// What is NULL is as in the folder's last grading.
typedef struct {
  CsvFile *roster, *groups;
  const char *assignment;
  LatePolicy late;
} BookSettings;

typedef struct {
  const char *out;
  BookSettings settings;
  Ledger ledger;
  json_t *labs; // today's and the earlier ones: {name, title, possible}
  double possible;
  const Roster *roster; // or NULL
  Map students;         // by key: today's, and those that are kept
  Overrides overrides;
  Entry *entries; // sorted by name
  size_t count;
  Map files; // by "KEY/LAB": the one that the instructor has chosen
  Strings warnings;
} Gradebook;

// Writes nothing. Close it even after a failure.
bool gradebook_open(Arena *arena, const char *out, const Class *class, const Rules *rules,
                    BookSettings settings, Gradebook *book, Diag *diag);
void gradebook_close(Gradebook *book);
// Makes the folder know of the class before any of it is judged, so that nobody counts as absent
// if this grading is cut short and another download follows.
bool gradebook_begin(Arena *arena, const Gradebook *book, const Class *class, Diag *diag);
// Stores the overrides, the roster and the list of groups.
bool gradebook_save(Arena *arena, const Gradebook *book, Diag *diag);

// The file that an override names, or NULL.
const char *gradebook_chosen_file(const Gradebook *book, const char *key, const char *lab);

// edits.c: adds to the overrides what was typed into grades.csv and import.csv.
bool edits_gather(Arena *arena, Gradebook *book, Diag *diag);
