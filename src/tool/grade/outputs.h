// The parts of a merge. Each takes one student's record at a time, so that nothing holds the
// findings of a whole class. A record is an element of "students" in grades.json.
#pragma once
#include "tool/grade/grading.h"

static inline void json_add_to(json_t *object, const char *key, json_int_t more) {
  json_object_set_new(object, key, json_integer(json_integer_at(object, key) + more));
}

// sheet.c: grades.csv
void sheet_add_header(Text *out, const Rules *rules, const Roster *roster);
// `person` is NULL if the roster does not have them.
void sheet_add_row(Text *out, const json_t *record, const Roster *roster, const Person *person);

// junit.c: one <testsuite>
void junit_add_suite(Text *out, const json_t *record);

// student_page.c
void student_page_render(Text *out, const Rules *rules, const json_t *record);

// mistakes.c
typedef struct {
  json_t *by_key; // NULL while there is none
} Mistakes;

void mistakes_count(Mistakes *mistakes, const json_t *record);
// The array of "mistakes", commonest first. It empties `mistakes`.
json_t *mistakes_rank(Mistakes *mistakes);
