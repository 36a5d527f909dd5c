// overrides.csv comes in, and what the instructor has decided for each row of the gradebook goes
// out. Grades that were edited elsewhere are added to it.
#pragma once
#include "base/vec.h"
#include "channel/json.h"
#include "tool/grade/match.h"

// The file's columns.
typedef enum {
  OVERRIDE_STUDENT = 1,
  OVERRIDE_ID,
  OVERRIDE_LAB,
  OVERRIDE_POINTS,
  OVERRIDE_EXTENSION,
  OVERRIDE_SUBMITTED,
  OVERRIDE_FILE,
  OVERRIDE_COMMENT,
  OVERRIDE_NOTE,
  OVERRIDE_FIELDS
} OverrideField;

typedef struct Override {
  const char *fields[OVERRIDE_FIELDS]; // "" where it says nothing
  const struct Override *earlier;      // for the same row of the gradebook
} Override;

typedef struct {
  const char *path;
  VEC(Override) lines;
  bool has_changed;
} Overrides;

// A file that is not there has none. `labs` have a "name" each. Free them even after a failure.
bool overrides_read(Arena *arena, const char *path, const json_t *labs, Overrides *overrides,
                    Diag *diag);
// For the row of that `student` and `id`. `lab` is "" for the whole assignment. False if that is
// the last word on the matter already.
bool overrides_add(Overrides *overrides, const char *student, const char *id, const char *lab,
                   OverrideField field, const char *value);
// Writes the file if it has changed, or is not there.
bool overrides_save(const Overrides *overrides, Diag *diag);
void overrides_free(Overrides *overrides);

// Gives each entry its overrides, and adds one for any stranger who has points. Returns the count.
size_t overrides_apply(Arena *arena, const Overrides *overrides, Entry **entries, size_t count,
                       Strings *warnings);
// The last word on the matter, or NULL.
const char *override_of(const Entry *entry, const char *lab, OverrideField field);

typedef struct {
  enum { MARK_POINTS, MARK_EXCUSED, MARK_NONE } kind;
  double points;
} Mark;

// What the `points` column may hold: "7.5", "80%" of `possible`, "excused" or "none".
bool mark_parse(const char *text, double possible, Mark *mark);
