#include "tool/grade/overrides.h"

#include <strings.h>

#include "base/file.h"
#include "base/pattern.h"
#include "tool/grade/csv.h"
#include "tool/grade/late.h"
#include "tool/grade/points.h"
#include "tool/grade/unicode.h"
#include "tool/grade/when.h"

// The first of each is the one that is written.
static const char *const headings[OVERRIDE_FIELDS + 1] = {[OVERRIDE_STUDENT] = " student name ",
                                                          [OVERRIDE_ID] = " id ",
                                                          [OVERRIDE_LAB] = " lab ",
                                                          [OVERRIDE_POINTS] =
                                                              " points grade score ",
                                                          [OVERRIDE_EXTENSION] = " extension ",
                                                          [OVERRIDE_SUBMITTED] = " submitted ",
                                                          [OVERRIDE_FILE] = " file ",
                                                          [OVERRIDE_COMMENT] = " comment comments ",
                                                          [OVERRIDE_NOTE] = " note notes "};

static Strings written_headings(Arena *arena) {
  Strings names = {0};
  for (const char *const *heading = headings + 1; *heading; heading++)
    strings_add(arena, &names, arena_string(arena, *heading + 1, strcspn(*heading + 1, " ")));
  return names;
}

bool mark_parse(const char *text, double possible, Mark *mark) {
  *mark = (Mark){.kind = pattern_matches_any_case("ex excused", text) ? MARK_EXCUSED
                         : !strcasecmp(text, "none")                  ? MARK_NONE
                                                                      : MARK_POINTS};
  return mark->kind != MARK_POINTS ||
         points_parse_share(text, strlen(text), possible, &mark->points);
}

// Reading

// The lab's own spelling of its name, or NULL.
static const char *find_lab(Arena *arena, const json_t *labs, const char *name) {
  size_t index = 0;
  const json_t *lab = NULL;
  json_array_foreach(labs, index, lab) {
    if (!strcasecmp(json_string_at(lab, "name"), name))
      return arena_format(arena, "%s", json_string_at(lab, "name"));
  }
  return !*name || !strcasecmp(name, "total") ? "" : NULL;
}

static const char *find_fault(Arena *arena, const json_t *labs, const char **fields) {
  Mark mark;
  int64_t seconds = 0;
  const char *lab = find_lab(arena, labs, fields[OVERRIDE_LAB]), *points = fields[OVERRIDE_POINTS],
             *extension = fields[OVERRIDE_EXTENSION], *submitted = fields[OVERRIDE_SUBMITTED];
  if (!*fields[OVERRIDE_STUDENT] && !*fields[OVERRIDE_ID]) return "it names no student";
  if (!lab) return arena_format(arena, "no lab '%s' is graded here", fields[OVERRIDE_LAB]);
  fields[OVERRIDE_LAB] = lab;
  if (*points && !mark_parse(points, 1, &mark))
    return arena_format(arena, "points are as 7.5, 80%%, excused or none, not '%s'", points);
  if (*extension && !late_is_extension(extension))
    return arena_format(arena, "an extension is as yes, 2 days or 4 January 2027 23:59, not '%s'",
                        extension);
  if (*submitted && !when_parse_date(submitted, &seconds))
    return arena_format(arena, "'%s' is no clear date; write it as 4 January 2027 23:59",
                        submitted);
  if (json_array_size(labs) == 1) return NULL;
  if (*fields[OVERRIDE_FILE] && !*lab) return "a file needs its lab";
  if ((*extension || *submitted) && *lab) return "a date is for all labs, so leave `lab` empty";
  return NULL;
}

// What is typed where nothing reads it would be lost in silence.
static const char *find_unread_cell(Arena *arena, const Table *table, const TableRow *row) {
  for (size_t i = 0; i < row->cells.count; i++) {
    const char *heading = i < table->headings.count ? table->headings.items[i] : "";
    if (!*row->cells.items[i] ||
        (*heading && table->kinds[i] && table_column(table, table->kinds[i]) == i))
      continue;
    Strings known = written_headings(arena);
    return *heading ? arena_format(arena, "nothing reads the column '%s'; there is one each of %s",
                                   heading, strings_join(arena, &known, ", "))
                    : arena_format(arena,
                                   "'%s' is under no heading; put a cell that has a comma "
                                   "in quotes",
                                   row->cells.items[i]);
  }
  return NULL;
}

bool overrides_read(Arena *arena, const char *path, const json_t *labs, Overrides *overrides,
                    Diag *diag) {
  *overrides = (Overrides){.path = path};
  if (!file_exists(path)) return true;
  Table table;
  if (!table_read(arena, &(CsvFile){.path = path}, headings, &table, diag)) return false;
  if (table.headings.count && table_column(&table, OVERRIDE_STUDENT) == SIZE_MAX &&
      table_column(&table, OVERRIDE_ID) == SIZE_MAX)
    return diag_error(diag, "%s has no header with a column `student` or `id`", path);
  for (const TableRow *row = table.rows; row < table.rows + table.count; row++) {
    Override line = {0};
    for (int field = OVERRIDE_STUDENT; field < OVERRIDE_FIELDS; field++)
      line.fields[field] = table_cell(&table, row, field);
    if (!*line.fields[OVERRIDE_ID] && table_is_sum(arena, line.fields[OVERRIDE_STUDENT])) continue;
    const char *fault = find_unread_cell(arena, &table, row);
    if (!fault) fault = find_fault(arena, labs, line.fields);
    if (fault) return diag_error(diag, "%s:%zu: %s", path, row->line, fault);
    VEC_PUSH(&overrides->lines, line);
  }
  return true;
}

// Writing

bool overrides_add(Overrides *overrides, const char *student, const char *id, const char *lab,
                   OverrideField field, const char *value) {
  for (size_t i = overrides->lines.count; i--;) {
    const char **fields = overrides->lines.items[i].fields;
    if (!*fields[field] || strcmp(fields[OVERRIDE_STUDENT], student) != 0 ||
        strcmp(fields[OVERRIDE_ID], id) != 0 || strcmp(fields[OVERRIDE_LAB], lab) != 0)
      continue;
    if (!strcmp(fields[field], value)) return false;
    if (field != OVERRIDE_NOTE) break;
  }
  Override line = {{"", student, id, lab, "", "", "", "", "", ""}, NULL};
  line.fields[field] = value;
  overrides->has_changed = true;
  VEC_PUSH(&overrides->lines, line);
  return true;
}

bool overrides_save(const Overrides *overrides, Diag *diag) {
  if (!overrides->has_changed && file_exists(overrides->path)) return true;
  Arena arena = {0};
  Text rows = {0}, whole = {0};
  Strings header = written_headings(&arena);
  csv_write_row(&rows, &header);
  VEC_FOR_EACH (line, &overrides->lines)
    csv_write_row(&rows, &(Strings){.items = line->fields + 1, .count = header.count});
  text_format(&whole, "%s%s", csv_mark(&rows), text_string(&rows));
  bool is_saved = file_write(overrides->path, whole.bytes, whole.length, diag);
  text_free(&rows);
  text_free(&whole);
  arena_free(&arena);
  return is_saved;
}

void overrides_free(Overrides *overrides) { VEC_FREE(&overrides->lines); }

// Applying

static void list_entry(Directory *directory, Entry *entry) {
  directory_add_name(directory, entry, entry->name);
  directory_add_id(directory, entry, entry->id);
  if (entry->person) person_list(directory, entry, entry->person);
}

static void attach(Arena *arena, Entry *entry, const Override *line) {
  Override *copy = arena_copy(arena, line, sizeof *line);
  copy->earlier = entry->overrides;
  entry->overrides = copy;
}

static bool attach_to_group(Arena *arena, Entry *entries, size_t count, const Override *line) {
  Arena scratch = {0};
  const char *wanted = unicode_fold(&scratch, line->fields[OVERRIDE_STUDENT], false);
  bool is_group = false;
  for (Entry *entry = entries; *wanted && entry < entries + count; entry++) {
    if (strcmp(unicode_fold(&scratch, entry_team(entry), false), wanted) != 0) continue;
    attach(arena, entry, line);
    is_group = true;
  }
  arena_free(&scratch);
  return is_group;
}

size_t overrides_apply(Arena *arena, const Overrides *overrides, Entry **all, size_t count,
                       Strings *warnings) {
  Entry *entries = ARENA_NEW(arena, Entry, count + overrides->lines.count);
  *all = memcpy(entries, *all, count * sizeof *entries);
  Directory directory = {0};
  for (size_t i = 0; i < count; i++) list_entry(&directory, &entries[i]);
  VEC_FOR_EACH (line, &overrides->lines) {
    const char *name = line->fields[OVERRIDE_STUDENT], *id = line->fields[OVERRIDE_ID];
    bool is_ambiguous = false;
    Entry *entry = directory_find(&directory, name, id, &is_ambiguous);
    if (!entry && !is_ambiguous && attach_to_group(arena, entries, count, line)) continue;
    if (!entry && !is_ambiguous && *line->fields[OVERRIDE_POINTS]) {
      entry = &entries[count++];
      *entry = (Entry){.name = unicode_name(arena, *name ? name : id, "CP1252"),
                       .id = unicode_name(arena, id, "CP1252"),
                       .doubt = "only in overrides.csv: nobody else has this name and id"};
      list_entry(&directory, entry);
    }
    if (entry)
      attach(arena, entry, line);
    else
      strings_add(arena, warnings,
                  arena_format(arena, "overrides.csv: the line for %s%s%s is not applied, as %s",
                               name, *name && *id ? " " : "", id,
                               is_ambiguous ? "it fits several students; add an id or a login"
                                            : "it fits no student"));
  }
  directory_free(&directory);
  return count;
}

const char *override_of(const Entry *entry, const char *lab, OverrideField field) {
  // These stand in a line of any lab, and a file in one of none, if there is only one lab.
  bool is_for_all = field == OVERRIDE_EXTENSION || field == OVERRIDE_SUBMITTED;
  for (const Override *line = entry->overrides; line; line = line->earlier) {
    const char *own = line->fields[OVERRIDE_LAB];
    if (*line->fields[field] &&
        (is_for_all || !strcmp(own, lab) || (field == OVERRIDE_FILE && !*own)))
      return line->fields[field];
  }
  return NULL;
}
