// What a folder remembers of its last merge, as JSON: the labs, submissions and settings, and the
// cells that it wrote, against which an edit shows.
//
//   labs         [{name, title, possible}]
//   submissions  {KEY: {student, id, platform, late, upload, notes}, or null if it was recovered}
//   rows         [{student, person, mark, handle, versions, judged, own, seen, import, said}]
//   files        {NAME: digest}
//   assignment, due, late_penalty, warnings
//
// A row's `mark` tells it from a namesake's, as its person's `handle` does. `versions` are its
// cells in grades.csv (sheet_cells), the latest last. `judged` is its total before the overrides,
// `own` that before the roster's say, and `seen` are the grades that the roster may hold without
// anyone having changed them there. `import` and `said` are its grade and comment in import.csv.
#pragma once
#include "channel/json.h"
#include "tool/grade/match.h"

enum { LEDGER_FORMAT = 1 };

static const char LEDGER_FILE[] = "ledger.json";

typedef struct {
  json_t *json;
  Directory rows;
} Ledger;

// For a folder without one, it is made from the grades that are there, if any. Free it even after
// a failure.
bool ledger_read(Arena *arena, const char *out, Ledger *ledger, Diag *diag);
// Stores it if the folder has none, before judging replaces the results that it was made from.
bool ledger_begin(const Ledger *ledger, const char *out, Diag *diag);
void ledger_free(Ledger *ledger);

// With nothing in it.
json_t *ledger_new(void);
json_t *ledger_describe(const Student *student, const json_t *notes);
Student *ledger_student(Arena *arena, const char *key, const json_t *described);
// The entry's row at the last merge, or NULL.
const json_t *ledger_row(const Ledger *ledger, const Entry *entry);
// Whether the file is there, and is not as it was written.
bool ledger_file_has_changed(Arena *arena, const Ledger *ledger, const char *out, const char *name);
const char *ledger_digest(Arena *arena, const char *path);

static inline json_t *json_last(const json_t *array) {
  return json_array_get(array, json_array_size(array) - 1);
}
// "" if the member is absent or no string.
static inline const char *json_text_at(const json_t *object, const char *key) {
  const char *text = json_string_at(object, key);
  return text ? text : "";
}
