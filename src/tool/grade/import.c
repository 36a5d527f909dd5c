// Grades come in, and go out as import.csv: the roster as its platform takes it back, with the
// assignment's column and nothing else that an import could change.
#include "tool/grade/csv.h"
#include "tool/grade/outputs.h"
#include "tool/grade/points.h"

// In Moodle's column of comments, ours is between these, so that the next can replace it.
static const char OPENING[] = "[warplab: ", CLOSING[] = "]";

bool import_is_possible(const Roster *roster) {
  return roster && roster->assignment && !roster->has_scale;
}

// The assignment comes last, unless it is among the roster's columns, as in a worksheet.
static void add_row(Arena *arena, Text *out, const Roster *roster, const Strings *own,
                    const char *grade, const char *comment) {
  Strings cells = {0};
  for (size_t i = 0; i < roster->columns.count; i++)
    strings_add(arena, &cells,
                i == roster->grade_column                ? grade
                : comment && i == roster->comment_column ? comment
                : i < own->count                         ? own->items[i]
                                                         : "");
  if (roster->grade_column == SIZE_MAX) strings_add(arena, &cells, grade);
  csv_write_row(out, &cells);
}

void import_add_header(Text *out, const Roster *roster) {
  Arena arena = {0};
  add_row(&arena, out, roster, &roster->columns, roster->assignment, NULL);
  if (roster->kind == ROSTER_CANVAS && *roster->maximum)
    add_row(&arena, out, roster,
            &(Strings){.items = (const char *[]){"Points Possible"}, .count = 1}, roster->maximum,
            NULL);
  arena_free(&arena);
}

const char *import_comment_of_others(Arena *arena, const char *cell) {
  const char *open = strstr(cell, OPENING), *close = open ? strstr(open, CLOSING) : NULL;
  if (!close) return cell;
  while (open > cell && open[-1] == ' ') open--;
  return arena_format(arena, "%.*s%s", (int)(open - cell), cell, close + strlen(CLOSING));
}

// Moodle takes a comment for HTML.
static const char *escape(Arena *arena, const char *text) {
  for (const char *const *pair = STRINGS("&", "&amp;", "<", "&lt;", ">", "&gt;", "]", "&#93;");
       *pair; pair += 2)
    text = text_replace(arena, text, pair[0], pair[1]);
  return text;
}

static const char *comment_on(Arena *arena, const json_t *record, const char *cell) {
  Strings parts = {0};
  size_t index = 0;
  const json_t *item = NULL;
  bool is_submitted = json_is_true(json_object_get(record, "submitted"));
  json_array_foreach(is_submitted ? json_object_get(record, "labs") : NULL, index, item) {
    const char *reason = sheet_short_reason(arena, item);
    if (json_is_number(json_object_get(item, "points")))
      strings_add(arena, &parts,
                  arena_format(arena, "%s: %s of %s%s%s", json_text_at(item, "name"),
                               points_text(arena, json_number_at(item, "points")),
                               points_text(arena, json_number_at(item, "possible")),
                               *reason ? ", " : "", reason));
  }
  json_array_foreach(json_object_get(record, "remarks"), index, item)
      strings_add(arena, &parts, json_string_value(item));
  const char *others = import_comment_of_others(arena, cell);
  return arena_format(
      arena, "%s%s%s%s%s", others, *others ? " " : "", OPENING,
      parts.count ? escape(arena, strings_join(arena, &parts, " | ")) : "no submission", CLOSING);
}

const char *import_add_row(Arena *arena, Text *out, const Roster *roster, const Entry *entry,
                           const Grade *grade) {
  const Strings *cells = &entry->person->cells;
  const char *comment = NULL;
  if (roster->comment_column != SIZE_MAX) {
    comment = cells->items[roster->comment_column];
    if (grade->is_held ? override_of(entry, "", OVERRIDE_COMMENT) != NULL : *grade->own != '\0')
      comment = comment_on(arena, grade->record, comment);
  }
  // Only a worksheet's empty cell is sure to change nothing.
  if (*grade->import || roster->kind == ROSTER_WORKSHEET)
    add_row(arena, out, roster, cells, grade->import, comment);
  return comment;
}

// Moodle finds the student, or the group, by the id that the download had.
const char *import_feedback_name(Arena *arena, const Student *student) {
  char *name = arena_format(arena, "%s", student->name);
  for (char *c = name; (c = strpbrk(c, "_/\\"));) *c = ' ';
  return arena_format(arena, "%s_%s_assignsubmission_file_/feedback.html",
                      name + strspn(name, ". "), student->id);
}
