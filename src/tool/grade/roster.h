// A gradebook export comes in, and its people go out, with the columns that an import needs.
#pragma once
#include "tool/grade/directory.h"
#include "tool/grade/table.h"

typedef enum {
  ROSTER_LIST,      // Moodle's gradebook export, or any table with names or logins
  ROSTER_CANVAS,    // its ids are those in a Canvas download
  ROSTER_WORKSHEET, // Moodle's grading worksheet; its ids are those in a Moodle download
} RosterKind;

// What the roster does not say is "".
typedef struct {
  const char *name;
  const char *id;                      // as in the platform's download
  const char *first_last, *last_first; // the name in both orders
  Strings cells;                       // one for each of the roster's columns
  Strings handles;                     // the ids, logins and addresses that may stand for the name
  const char *group;                   // its name
  const char *held;                    // the grade that they have for the assignment
  const char *status, *submitted;      // Moodle's words; and the time of their submission
  size_t line;
} Person;

typedef struct {
  RosterKind kind;
  Strings columns;                     // the headings of those that are kept
  Strings assignments;                 // the headings of all columns of grades
  const char *assignment;              // the one that is being graded, or NULL if that is not known
  const char *maximum;                 // the assignment's, as written; or ""
  size_t grade_column, comment_column; // among those that are kept, or SIZE_MAX
  bool has_groups;
  bool has_scale; // of words, in place of points
  Person *people;
  size_t count;
} Roster;

// `assignment` is the title or id of one in the export. NULL takes the only one, if there is one.
bool roster_read(Arena *arena, CsvFile *file, const char *assignment, Roster *roster, Diag *diag);
// The assignment's points, or 0 if they are not known.
double roster_maximum(const Roster *roster);
// Gives the people their groups, from a list that roster_read has read.
bool roster_add_groups(Arena *arena, Roster *roster, const Roster *list, Strings *warnings,
                       Diag *diag);

// Lists `item` under all that the person may be called.
void person_list(Directory *directory, void *item, const Person *person);
// Whether a worksheet's status says that they have submitted.
bool person_has_submitted(const Person *person);
// What tells them from a namesake, or "".
const char *person_mark(const Person *person);
