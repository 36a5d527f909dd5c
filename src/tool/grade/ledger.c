#include "tool/grade/ledger.h"

#include <ctype.h>

#include "base/file.h"
#include "tool/grade/outputs.h"
#include "tool/grade/store.h"
#include "tool/grade/unicode.h"
#include "tool/toolchain/digest.h"

json_t *ledger_new(void) {
  return json_pack("{si s[] s{} s[] s{}}", "format", LEDGER_FORMAT, "labs", "submissions", "rows",
                   "files");
}

json_t *ledger_describe(const Student *student, const json_t *notes) {
  return json_pack("{so so si sb sI so*}", "student", json_text(student->name), "id",
                   json_text(student->id), "platform", (int)student->platform, "late",
                   student->is_late, "upload", (json_int_t)student->upload, "notes",
                   json_deep_copy(notes));
}

Student *ledger_student(Arena *arena, const char *key, const json_t *described) {
  Student student = {.name = json_text_at(described, "student"),
                     .id = json_text_at(described, "id"),
                     .key = key,
                     .platform = (CoursePlatform)json_integer_at(described, "platform"),
                     .is_late = json_is_true(json_object_get(described, "late")),
                     .upload = (uint64_t)json_integer_at(described, "upload"),
                     .is_kept = true};
  return arena_copy(arena, &student, sizeof student);
}

// A folder that has grades, and no ledger

// Canvas writes a name as one word in lower case.
static CoursePlatform platform_of(const char *name, const char *id) {
  if (!*id) return PLATFORM_NONE;
  if (text_starts_with(name, "anon_")) return PLATFORM_ANONYMOUS;
  while (*name && *name != ' ' && !isupper((unsigned char)*name)) name++;
  return *name ? PLATFORM_MOODLE : PLATFORM_CANVAS;
}

static void adopt_record(Arena *arena, json_t *ledger, const json_t *record, const char *key) {
  Student student = {.name = json_text_at(record, "student"),
                     .id = json_text_at(record, "id"),
                     .is_late = json_is_true(json_object_get(record, "late"))};
  student.platform = platform_of(student.name, student.id);
  if (key)
    json_object_set_new(json_object_get(ledger, "submissions"), key,
                        ledger_describe(&student, NULL));
  json_t *cells = sheet_cells(record);
  const char *total = arena_format(arena, "%s", json_text_at(cells, "total"));
  json_object_set_new(cells, "grade", json_string(total));
  json_array_append_new(json_object_get(ledger, "rows"),
                        json_pack("{ss ss s[o] ss s[s]}", "student", student.name, "mark",
                                  student.id, "versions", cells, "own", total, "seen", total));
}

static void adopt_json(Arena *arena, const json_t *grades, json_t *ledger) {
  size_t index = 0;
  const json_t *item = NULL;
  json_array_foreach(json_object_get(grades, "labs"), index, item) json_array_append_new(
      json_object_get(ledger, "labs"),
      json_pack("{ss ss sf}", "name", json_text_at(item, "name"), "title",
                json_text_at(item, "title"), "possible", json_number_at(item, "possible")));
  json_array_foreach(json_object_get(grades, "students"), index, item) {
    const char *page = path_name(json_text_at(item, "page"));
    size_t length = strlen(page) - strlen(path_extension(page));
    adopt_record(arena, ledger, item, length ? arena_string(arena, page, length) : NULL);
  }
}

// The record that the row was written from, whatever has been typed over it since.
static void adopt_row(Arena *arena, const char *out, const Table *table, const TableRow *row,
                      json_t *ledger) {
  SubmissionName name = {.student = row_cell(row, table_column_named(table, "student")),
                         .id = row_cell(row, table_column_named(table, "id"))};
  const char *key = class_key(arena, &name),
             *reason = row_cell(row, table_column_named(table, "reason"));
  bool has_results = file_exists(store_results_path(arena, out, key)),
       is_zero = !has_results && strstr(reason, "no submission");
  if (!has_results && !*reason) return; // the instructor has added it
  json_t *record =
             json_pack("{ss ss sb sb s[] s[]}", "student", name.student, "id", name.id, "late",
                       !strcmp(row_cell(row, table_column_named(table, "late")), "yes"),
                       "submitted", has_results, "notes", "labs"),
         *lab = NULL;
  size_t index = 0;
  json_array_foreach(json_object_get(ledger, "labs"), index, lab) {
    json_t *result = has_results ? store_load(out, key, json_text_at(lab, "name")) : NULL;
    if (result) json_object_set(lab, "possible", json_object_get(result, "possible"));
    if (result_was_edited(result))
      json_object_set_new(result, "points", json_real(result_earned(result)));
    if (!result)
      result = json_pack("{sO ss so}", "name", json_object_get(lab, "name"), "reason", "", "points",
                         is_zero ? json_real(0) : json_null());
    json_array_append_new(json_object_get(record, "labs"), result);
  }
  json_object_set_new(record, "total", record_sum(record));
  adopt_record(arena, ledger, record, has_results ? key : NULL);
  json_t *cells =
      json_last(json_object_get(json_last(json_object_get(ledger, "rows")), "versions"));
  json_object_set_new(cells, "reason", json_string(reason));
  json_decref(record);
}

static bool adopt_sheet(Arena *arena, const char *out, json_t *ledger, Diag *diag) {
  Table table;
  const char *path = path_join(arena, out, "grades.csv");
  if (!file_exists(path)) return true;
  if (!sheet_read(arena, path, &table, diag)) return false;
  size_t late = table_column_named(&table, "late"), total = table_column_named(&table, "total");
  for (size_t i = late + 1; late < total && i < total; i++)
    json_array_append_new(
        json_object_get(ledger, "labs"),
        json_pack("{ss ss sf}", "name", table.headings.items[i], "title", "", "possible", 0.0));
  for (size_t i = 0; i < table.count; i++) adopt_row(arena, out, &table, &table.rows[i], ledger);
  return true;
}

static bool adopt(Arena *arena, const char *out, json_t *ledger, Diag *diag) {
  json_t *grades = json_load_file(path_join(arena, out, "grades.json"), JSON_ALLOW_NUL, NULL);
  if (!grades) return adopt_sheet(arena, out, ledger, diag);
  adopt_json(arena, grades, ledger);
  json_decref(grades);
  return true;
}

// The ledger itself

bool ledger_read(Arena *arena, const char *out, Ledger *ledger, Diag *diag) {
  const char *path = store_kept_path(arena, out, LEDGER_FILE);
  bool is_there = file_exists(path);
  *ledger = (Ledger){.json = is_there ? json_load_file(path, JSON_ALLOW_NUL, NULL) : ledger_new()};
  if (json_integer_at(ledger->json, "format") != LEDGER_FORMAT)
    return diag_error(diag,
                      "%s is damaged, or from a later warplab; restore it, or give --out a "
                      "new folder",
                      path);
  if (!is_there && store_is_ours(arena, out) && !adopt(arena, out, ledger->json, diag))
    return false;
  size_t index = 0;
  json_t *row = NULL;
  json_array_foreach(json_object_get(ledger->json, "rows"), index, row) {
    for (const char *const *key = STRINGS("student", "person"); *key; key++) {
      directory_add_name(&ledger->rows, row, json_text_at(row, *key));
      directory_add_alias(&ledger->rows, row, unicode_ascii(arena, json_text_at(row, *key)));
    }
    directory_add_id(&ledger->rows, row, json_text_at(row, "mark"));
    directory_add_id(&ledger->rows, row, json_text_at(row, "handle"));
  }
  return true;
}

bool ledger_begin(const Ledger *ledger, const char *out, Diag *diag) {
  char *text = json_dumps(ledger->json, JSON_COMPACT);
  bool is_kept = store_keep_first(out, LEDGER_FILE, text, diag);
  free(text);
  return is_kept;
}

void ledger_free(Ledger *ledger) {
  json_decref(ledger->json);
  directory_free(&ledger->rows);
}

const json_t *ledger_row(const Ledger *ledger, const Entry *entry) {
  const Person *person = entry->person;
  const json_t *row = directory_find(&ledger->rows, entry->name, entry->id, NULL);
  return row || !person ? row
                        : directory_find(&ledger->rows, person->name, person_mark(person), NULL);
}

const char *ledger_digest(Arena *arena, const char *path) {
  Digest digest = {0};
  digest_content(&digest, path);
  return digest_name(arena, digest);
}

bool ledger_file_has_changed(Arena *arena, const Ledger *ledger, const char *out,
                             const char *name) {
  const char *path = path_join(arena, out, name);
  return file_exists(path) &&
         !json_string_is(json_object_get(ledger->json, "files"), name, ledger_digest(arena, path));
}
