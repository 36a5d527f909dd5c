// Records come in, and the rows of grades.csv go out.
#include "base/utf8.h"
#include "tool/grade/csv.h"
#include "tool/grade/outputs.h"
#include "tool/grade/points.h"

// The roster's columns come first, where Canvas looks for them.
void sheet_add_header(Text *out, const Rules *rules, const Roster *roster) {
  Arena arena = {0};
  Strings own = {0}, cells = {0};
  STRINGS_ADD(&arena, &own, "student", "id", "late");
  for (size_t i = 0; i < rules->lab_count; i++) strings_add(&arena, &own, rules->labs[i]->name);
  STRINGS_ADD(&arena, &own, "total", "reason");
  for (size_t i = 0; roster && i < roster->columns.count; i++) {
    const char *name = roster->columns.items[i];
    strings_add(&arena, &cells,
                strings_have(&own, name) ? arena_format(&arena, "roster %s", name) : name);
  }
  strings_add_all(&arena, &cells, own.items);
  csv_write_row(out, &cells);
  arena_free(&arena);
}

// A lab without a grade is an empty cell, which an import leaves alone, and never a zero.
static const char *points_cell(Arena *arena, const json_t *points) {
  return json_is_number(points) ? points_text(arena, json_number_value(points)) : "";
}

static const char *reason_cell(Arena *arena, const json_t *record) {
  enum { LONGEST_BYTES = 300 };
  Strings parts = {0};
  size_t index = 0;
  const json_t *item = NULL;
  json_array_foreach(json_object_get(record, "notes"), index, item)
      strings_add(arena, &parts, json_string_value(item));
  json_array_foreach(json_object_get(record, "labs"), index, item) {
    const char *reason = json_string_at(item, "reason");
    if (!*reason || !json_is_true(json_object_get(record, "submitted"))) continue;
    size_t length = strnlen(reason, LONGEST_BYTES), line = strcspn(reason, "\r\n");
    length = utf8_start(reason, line < length ? line : length);
    strings_add(arena, &parts,
                arena_format(arena, "%s: %s%.*s%s", json_string_at(item, "name"),
                             json_is_number(json_object_get(item, "points")) ? "" : "not graded: ",
                             (int)length, reason, reason[length] ? " ..." : ""));
  }
  return strings_join(arena, &parts, " | ");
}

void sheet_add_row(Text *out, const json_t *record, const Roster *roster, const Person *person) {
  Arena arena = {0};
  Strings cells = {0};
  const char *total = points_cell(&arena, json_object_get(record, "total"));
  for (size_t i = 0; roster && i < roster->columns.count; i++)
    strings_add(&arena, &cells,
                !person                     ? ""
                : i == roster->grade_column ? total
                                            : person->cells.items[i]);
  STRINGS_ADD(&arena, &cells, json_string_at(record, "student"), json_string_at(record, "id"),
              json_is_true(json_object_get(record, "late")) ? "yes" : "no");
  size_t index = 0;
  const json_t *result = NULL;
  json_array_foreach(json_object_get(record, "labs"), index, result)
      strings_add(&arena, &cells, points_cell(&arena, json_object_get(result, "points")));
  STRINGS_ADD(&arena, &cells, total, reason_cell(&arena, record));
  csv_write_row(out, &cells);
  arena_free(&arena);
}
