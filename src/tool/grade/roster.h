// A gradebook export comes in, and its people go out, with the columns that an import needs.
#pragma once
#include "tool/grade/class.h"

typedef enum {
  ROSTER_LIST,      // Moodle's gradebook export, or any table with names or logins
  ROSTER_CANVAS,    // its ids are those in a Canvas download
  ROSTER_WORKSHEET, // Moodle's grading worksheet; its ids are those in a Moodle download
} RosterKind;

typedef struct {
  const char *name;
  const char *id;  // as in the platform's download, or ""
  Strings cells;   // one for each of the roster's columns
  Strings names;   // the ways to write the name
  Strings handles; // the ids, logins and addresses that a folder may be named after
} Person;

typedef struct {
  RosterKind kind;
  Strings columns;     // the headings of those that are kept
  size_t grade_column; // of a worksheet: the one that takes the total. Else SIZE_MAX
  const char *maximum; // of a worksheet: its maximum grade. Else ""
  Person *people;
  size_t count;
} Roster;

bool roster_read(Arena *arena, const char *path, Roster *roster, Diag *diag);

// A row of the gradebook.
typedef struct {
  const char *name, *id;
  const Student *student; // NULL for someone of the roster with no submission
  const Person *person;   // NULL for a submission that is not matched
  const char *doubt;      // why the row needs the instructor, or NULL
} Entry;

// Everyone in the class or the roster (which may be NULL), once, sorted by name. A submission joins
// a person only if neither could be anybody else.
size_t roster_match(Arena *arena, const Roster *roster, const Class *class, Entry **entries);
