// A roster and the submissions come in, and the gradebook's rows go out.
#pragma once
#include "tool/grade/class.h"
#include "tool/grade/roster.h"

// A row of the gradebook.
typedef struct {
  const char *name, *id;
  const Student *student;           // the submission that counts for them, or NULL
  const Person *person;             // NULL for a submission that is not matched
  const Person *sender;             // whose status in the roster tells of the submission, or NULL
  const char *group;                // that shares the submission, or NULL
  bool is_member;                   // the submission bears a group's name, or a teammate's
  const char *doubt;                // why the row needs the instructor, or NULL
  const struct Override *overrides; // the last; see overrides.h
} Entry;

// Their group, whether or not it shares a submission; or "".
static inline const char *entry_team(const Entry *entry) {
  return entry->group ? entry->group : entry->person ? entry->person->group : "";
}

// Every person of the roster (which may be NULL), and every submission that is none of theirs. A
// submission joins a person only if neither could be anybody else. `students` ends in NULL.
// `spreads` lets one member's submission count for those of the group who sent nothing.
size_t match_rows(Arena *arena, const Roster *roster, Student *const *students, bool spreads,
                  Entry **entries);
void match_sort(Entry *entries, size_t count);
