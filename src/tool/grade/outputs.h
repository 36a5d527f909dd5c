// The parts of a merge. Each takes one student's record at a time, so that nothing holds the
// findings of a whole class. See record.h.
#pragma once
#include "tool/grade/record.h"

static inline void json_add_to(json_t *object, const char *key, json_int_t more) {
  json_object_set_new(object, key, json_integer(json_integer_at(object, key) + more));
}

// sheet.c: grades.csv
void sheet_add_header(Text *out, const json_t *labs, const Roster *roster);
// {"late", "labs": {NAME: cell}, "total", "reason"}
json_t *sheet_cells(const json_t *record);
// `cells` have gained "grade", for a worksheet's own column.
void sheet_add_row(Text *out, const Roster *roster, const Entry *entry, const json_t *cells);
// Its first line, as far as a cell should go.
const char *sheet_short_reason(Arena *arena, const json_t *result);
bool sheet_read(Arena *arena, const char *path, Table *table, Diag *diag);

// import.c: import.csv and feedback.zip
bool import_is_possible(const Roster *roster);
void import_add_header(Text *out, const Roster *roster);
// `entry` has a person. Returns their comment, or NULL if the roster has no column for it.
const char *import_add_row(Arena *arena, Text *out, const Roster *roster, const Entry *entry,
                           const Grade *grade);
// A comment, less what warplab has put there.
const char *import_comment_of_others(Arena *arena, const char *cell);
const char *import_feedback_name(Arena *arena, const Student *student);

// junit.c: one <testsuite>
void junit_add_suite(Text *out, const json_t *record);

// student_page.c
void student_page_render(Text *out, const char *title, const Gradebook *book, const json_t *record);

// mistakes.c
typedef struct {
  json_t *by_key; // NULL while there is none
} Mistakes;

void mistakes_count(Mistakes *mistakes, const json_t *record);
// The array of "mistakes", commonest first. It empties `mistakes`.
json_t *mistakes_rank(Mistakes *mistakes);
