// grades.csv and import.csv come in as the instructor has left them, and each cell that is not as
// the ledger has it goes out as an override.
#include "base/file.h"
#include "base/pattern.h"
#include "tool/grade/gradebook.h"
#include "tool/grade/outputs.h"
#include "tool/grade/points.h"
#include "tool/grade/unicode.h"

// One row of one file.
typedef struct {
  Arena *arena;
  Gradebook *book;
  const char *file;
  size_t line;
  const char *student, *mark;
  Diag *diag;
} Editor;

static void say(const Editor *editor, const char *what) {
  strings_add(editor->arena, &editor->book->warnings,
              arena_format(editor->arena, "%s: %s", editor->student, what));
}

static void keep(const Editor *editor, const char *lab, OverrideField field, const char *value) {
  if (overrides_add(&editor->book->overrides, editor->student, editor->mark, lab, field, value))
    say(editor, arena_format(editor->arena, "an edit in %s is kept in overrides.csv: %s%s%s",
                             editor->file, lab, *lab ? " " : "", value));
}

// `maximum` is that of a platform's own column, or 0.
static bool keep_points(const Editor *editor, const char *lab, const char *cell, double maximum) {
  Mark mark;
  if (!*cell) cell = "none";
  if (!mark_parse(cell, maximum, &mark))
    return diag_error(editor->diag,
                      "%s:%zu: '%s' is not points, EX or empty. Mend it, or delete the file to "
                      "drop its edits",
                      path_join(editor->arena, editor->book->out, editor->file), editor->line,
                      cell);
  if (mark.kind == MARK_POINTS && maximum > 0 && maximum != editor->book->possible)
    cell = arena_format(editor->arena, "%.8g%%", 100 * mark.points / maximum);
  keep(editor, lab, OVERRIDE_POINTS, cell);
  return true;
}

// Finds the row of the editor's student, and gives the editor its name. A spreadsheet may have
// spoilt the name's accents, or written a long id as 1.2E+15. The roster's first `count` `cells`
// may tell namesakes apart. `is_unclear` is set if the row is there, but cannot be told.
static const json_t *find_row(Editor *editor, const Strings *cells, size_t count,
                              bool *is_unclear) {
  const Directory *rows = &editor->book->ledger.rows;
  const char *id = strstr(editor->mark, "E+") ? "" : editor->mark,
             *ascii = unicode_ascii(editor->arena, editor->student);
  bool is_spoilt = false;
  for (const char *c = editor->student; *c; c++) is_spoilt |= *c == '?' || (*c & 0x80);
  const json_t *found = directory_find(rows, editor->student, id, is_unclear);
  if (!found && !*is_unclear && is_spoilt) found = directory_find(rows, ascii, id, is_unclear);
  for (size_t i = 0; !found && *is_unclear && i < count; i++)
    if (*cells->items[i]) found = directory_find(rows, editor->student, cells->items[i], NULL);
  *is_unclear = !found && (*is_unclear || strchr(editor->student, '?'));
  if (!found) return NULL;
  editor->student = json_text_at(found, "student");
  editor->mark = json_text_at(found, "mark");
  return found;
}

static bool refuse_unclear(const Editor *editor) {
  return diag_error(editor->diag,
                    "%s:%zu: '%s' is not just one student, so an edit in this row cannot be "
                    "kept. Put it in overrides.csv, and undo it here or delete the file",
                    path_join(editor->arena, editor->book->out, editor->file), editor->line,
                    editor->student);
}

// grades.csv

// A spreadsheet that stayed open during a grading saves an earlier version of the row, whose grades
// are no edits. Its reason tells which, unless the instructor may have cleared it.
static const json_t *find_version(Arena *arena, const json_t *row, const char *reason) {
  const json_t *versions = json_object_get(row, "versions");
  for (size_t i = json_array_size(versions); reason && *reason && i--;) {
    const json_t *cells = json_array_get(versions, i);
    if (!strcmp(unicode_ascii(arena, json_text_at(cells, "reason")), unicode_ascii(arena, reason)))
      return cells;
  }
  return json_last(versions);
}

// What follows the longest start that the cell shares with what was written.
static const char *added_text(const char *written, const char *cell) {
  size_t length = strlen(written);
  if (strncmp(written, cell, length) != 0) return cell;
  return cell + length + strspn(cell + length, " |;,.");
}

static void keep_words(const Editor *editor, const json_t *written, const char *late,
                       const char *reason) {
  const char *before = json_text_at(written, "reason");
  if (reason && !strstr(unicode_ascii(editor->arena, before), unicode_ascii(editor->arena, reason)))
    keep(editor, "", OVERRIDE_NOTE, added_text(before, reason));
  if (late && json_string_is(written, "late", "yes") && pattern_matches_any_case("no false", late))
    keep(editor, "", OVERRIDE_EXTENSION, "yes");
}

// NULL if the column is gone.
static const char *cell_under(const Table *table, const TableRow *row, const char *heading) {
  size_t column = table_column_named(table, heading);
  return column == SIZE_MAX ? NULL : row_cell(row, column);
}

static bool is_edited(const char *cell, const char *written) {
  return cell && !points_cells_agree(cell, written);
}

static double points_in(const char *cell) {
  double points = 0;
  return cell && points_parse(cell, strlen(cell), &points) ? points : 0;
}

// `written` is NULL for a row that the instructor has added.
static bool keep_grades(const Editor *editor, const Table *table, const TableRow *row,
                        const json_t *written) {
  double change = 0;
  size_t index = 0;
  const json_t *lab = NULL;
  json_array_foreach(json_object_get(editor->book->ledger.json, "labs"), index, lab) {
    const char *name = json_text_at(lab, "name"), *cell = cell_under(table, row, name),
               *before = json_text_at(json_object_get(written, "labs"), name);
    if (!is_edited(cell, before)) continue;
    if (!keep_points(editor, name, cell, 0)) return false;
    change += points_in(cell) - points_in(before);
  }
  // A total that only follows its labs goes on following them.
  const char *total = cell_under(table, row, "total"), *before = json_text_at(written, "total");
  bool follows = change != 0 && !json_is_false(json_object_get(written, "is_sum")) && *before &&
                 total && *total &&
                 points_round(points_in(total)) == points_round(points_in(before) + change);
  if (is_edited(total, before) && !follows && !keep_points(editor, "", total, 0)) return false;
  const Roster *roster = editor->book->roster;
  const char *grade = roster && roster->grade_column != SIZE_MAX
                          ? cell_under(table, row, roster->assignment)
                          : NULL;
  // Without a person, the roster's cells are empty.
  return !written || !*row->cells.items[0] || !is_edited(grade, json_text_at(written, "grade")) ||
         keep_points(editor, "", grade, roster_maximum(roster));
}

// Whether any row was written with this one's grades.
static bool is_as_written(const Editor *editor, const Table *table, const TableRow *row) {
  size_t index = 0;
  const json_t *known = NULL, *cell = NULL;
  json_array_foreach(json_object_get(editor->book->ledger.json, "rows"), index, known) {
    const json_t *written = json_last(json_object_get(known, "versions"));
    const char *lab = NULL;
    bool is_same = !is_edited(cell_under(table, row, "total"), json_text_at(written, "total")) &&
                   !strcmp(unicode_ascii(editor->arena, json_text_at(known, "student")),
                           unicode_ascii(editor->arena, editor->student));
    json_object_foreach(json_object_get(written, "labs"), lab, cell) is_same =
        is_same && json_is_string(cell) &&
        !is_edited(cell_under(table, row, lab), json_string_value(cell));
    if (is_same) return true;
  }
  return false;
}

static bool gather_from_sheet(Editor *editor) {
  Table table;
  if (!sheet_read(editor->arena, path_join(editor->arena, editor->book->out, editor->file), &table,
                  editor->diag))
    return false;
  size_t student = table_column_named(&table, "student"), id = table_column_named(&table, "id");
  for (const TableRow *row = table.rows; row < table.rows + table.count; row++) {
    editor->line = row->line;
    editor->student = row_cell(row, student);
    editor->mark = row_cell(row, id);
    bool is_unclear = false;
    const json_t *known =
        find_row(editor, &row->cells, student < row->cells.count ? student : 0, &is_unclear);
    if (is_unclear && !is_as_written(editor, &table, row)) return refuse_unclear(editor);
    if (!known && (is_unclear || !*editor->student || table_is_sum(editor->arena, editor->student)))
      continue;
    const char *reason = cell_under(&table, row, "reason");
    const json_t *written = find_version(editor->arena, known, reason);
    if (written != json_last(json_object_get(known, "versions")))
      say(editor, "the row in grades.csv was from an earlier grading, and is renewed");
    if (!keep_grades(editor, &table, row, written)) return false;
    keep_words(editor, written, cell_under(&table, row, "late"), reason);
  }
  return true;
}

// import.csv

static bool keep_import_row(const Editor *editor, const Roster *import, const Person *person,
                            const json_t *known) {
  if (known && import->comment_column != SIZE_MAX) {
    const char *said = import_comment_of_others(editor->arena, json_text_at(known, "said")),
               *says = import_comment_of_others(editor->arena,
                                                person->cells.items[import->comment_column]);
    if (!strstr(unicode_ascii(editor->arena, said), unicode_ascii(editor->arena, says)))
      keep(editor, "", OVERRIDE_COMMENT, added_text(said, says));
  }
  if (!is_edited(person->held, json_text_at(known, "import"))) return true;
  if (!record_has_seen(known, person->held))
    return keep_points(editor, "", person->held, roster_maximum(import));
  say(editor, arena_format(editor->arena,
                           "import.csv had an earlier grade, %s, and is renewed; to go back to it, "
                           "use overrides.csv",
                           person->held));
  return true;
}

static bool gather_from_import(Editor *editor) {
  const Ledger *ledger = &editor->book->ledger;
  const char *path = path_join(editor->arena, editor->book->out, editor->file);
  Roster import;
  if (!roster_read(editor->arena, &(CsvFile){.path = path},
                   json_string_at(ledger->json, "assignment"), &import, editor->diag))
    return false;
  if (!import.assignment)
    return diag_error(editor->diag, "%s has lost its column of grades; rename or delete it", path);
  for (const Person *person = import.people; person < import.people + import.count; person++) {
    editor->line = person->line;
    editor->student = person->name;
    editor->mark = person_mark(person);
    bool is_unclear = false;
    const json_t *known = find_row(editor, &person->handles, person->handles.count, &is_unclear);
    if (is_unclear && *person->held) return refuse_unclear(editor);
    if (!keep_import_row(editor, &import, person, known)) return false;
  }
  return true;
}

bool edits_gather(Arena *arena, Gradebook *book, Diag *diag) {
  const Ledger *ledger = &book->ledger;
  Editor sheet = {.arena = arena, .book = book, .file = "grades.csv", .diag = diag},
         import = {.arena = arena, .book = book, .file = "import.csv", .diag = diag};
  bool has_import = json_object_get(json_object_get(ledger->json, "files"), import.file);
  return (!ledger_file_has_changed(arena, ledger, book->out, sheet.file) ||
          gather_from_sheet(&sheet)) &&
         (!has_import || !ledger_file_has_changed(arena, ledger, book->out, import.file) ||
          gather_from_import(&import));
}
