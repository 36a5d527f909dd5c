// Records come in, and the rows of grades.csv go out.
#include "base/utf8.h"
#include "tool/grade/csv.h"
#include "tool/grade/outputs.h"
#include "tool/grade/points.h"

bool sheet_read(Arena *arena, const char *path, Table *table, Diag *diag) {
  if (!table_read(arena, &(CsvFile){.path = path},
                  STRINGS("", " student ", " id late total reason "), table, diag))
    return false;
  return !table->count || table_column(table, 1) != SIZE_MAX ||
         diag_error(diag,
                    "%s has lost its column `student`, so its edits cannot be kept; rename "
                    "or delete it",
                    path);
}

// The roster's columns come first, where Canvas looks for them.
void sheet_add_header(Text *out, const json_t *labs, const Roster *roster) {
  Arena arena = {0};
  Strings own = {0}, cells = {0};
  STRINGS_ADD(&arena, &own, "student", "id", "late");
  for (size_t i = 0; i < json_array_size(labs); i++)
    strings_add(&arena, &own, json_text_at(json_array_get(labs, i), "name"));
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

// No grade is an empty cell, and never a zero.
static json_t *points_cell(Arena *arena, const json_t *owner, const char *key) {
  const json_t *points = json_object_get(owner, key);
  if (json_is_number(points)) return json_string(points_text(arena, json_number_value(points)));
  return json_string(json_is_true(json_object_get(owner, "excused")) ? "EX"
                                                                     : json_text_at(owner, "held"));
}

const char *sheet_short_reason(Arena *arena, const json_t *result) {
  enum { LONGEST_BYTES = 300 };
  const char *reason = json_text_at(result, "reason");
  size_t length = strnlen(reason, LONGEST_BYTES), line = strcspn(reason, "\r\n");
  length = utf8_start(reason, line < length ? line : length);
  return arena_format(arena, "%.*s%s", (int)length, reason, reason[length] ? " ..." : "");
}

static const char *reason_cell(Arena *arena, const json_t *record) {
  Strings parts = {0};
  size_t index = 0;
  const json_t *item = NULL;
  json_array_foreach(json_object_get(record, "notes"), index, item) {
    if (json_is_string(item)) strings_add(arena, &parts, json_string_value(item));
  }
  json_array_foreach(json_object_get(record, "labs"), index, item) {
    const char *reason = sheet_short_reason(arena, item);
    if (!*reason || !json_is_true(json_object_get(record, "submitted"))) continue;
    bool is_graded = json_is_number(json_object_get(item, "points")) ||
                     json_is_true(json_object_get(item, "by_hand"));
    strings_add(arena, &parts,
                arena_format(arena, "%s: %s%s", json_text_at(item, "name"),
                             is_graded ? "" : "not graded: ", reason));
  }
  return strings_join(arena, &parts, " | ");
}

json_t *sheet_cells(const json_t *record) {
  Arena arena = {0};
  json_t *labs = json_object(), *result = NULL;
  size_t index = 0;
  json_array_foreach(json_object_get(record, "labs"), index, result) json_object_set_new(
      labs, json_text_at(result, "name"), points_cell(&arena, result, "points"));
  json_t *cells = json_pack("{ss so so so}", "late",
                            json_is_true(json_object_get(record, "late")) ? "yes" : "no", "labs",
                            labs, "total", points_cell(&arena, record, "total"), "reason",
                            json_text(reason_cell(&arena, record)));
  arena_free(&arena);
  return cells;
}

void sheet_add_row(Text *out, const Roster *roster, const Entry *entry, const json_t *own) {
  Arena arena = {0};
  Strings cells = {0};
  for (size_t i = 0; roster && i < roster->columns.count; i++)
    strings_add(&arena, &cells,
                !entry->person              ? ""
                : i == roster->grade_column ? json_text_at(own, "grade")
                                            : entry->person->cells.items[i]);
  STRINGS_ADD(&arena, &cells, entry->name, entry->id, json_text_at(own, "late"));
  const char *lab = NULL;
  const json_t *cell = NULL;
  json_object_foreach(json_object_get(own, "labs"), lab, cell)
      strings_add(&arena, &cells, json_string_value(cell));
  STRINGS_ADD(&arena, &cells, json_text_at(own, "total"), json_text_at(own, "reason"));
  csv_write_row(out, &cells);
  arena_free(&arena);
}
